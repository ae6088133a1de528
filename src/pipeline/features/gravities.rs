//! The GPU's copy of the gravities that single worlds of a batch have been given.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;

/// A `vec4f` for each world, as `shaders/solve/start.wgsl` reads it: the world's own gravity with a `w` of one, or all
/// zero for a world that has the batch's.
#[derive(Default)]
pub struct GravityTable {
    /// The model's map as it was last uploaded, and its buffer. The map is copied on write, so while this holds it,
    /// the same address means the same contents.
    uploaded: Option<(Arc<BTreeMap<u32, Vec3>>, Buffer)>,
}

impl GravityTable {
    /// Returns the next tick's table, which is uploaded if it has changed.
    pub fn upload(&mut self, gpu: &Gpu, model: &Model) -> Result<Buffer> {
        let gravities = model.batch().gravities();
        if let Some((uploaded, buffer)) = &self.uploaded
            && Arc::ptr_eq(uploaded, gravities)
        {
            return Ok(buffer.clone());
        }
        let entry_of = |world: u32| gravities.get(&world).map_or(Vec4::ZERO, |gravity| gravity.extend(1.0));
        let table: Vec<Vec4> = (0..model.config().worlds).map(entry_of).collect();
        let buffer = gpu.upload("gravities", &table, wgpu::BufferUsages::STORAGE)?;
        self.uploaded = Some((gravities.clone(), buffer.clone()));
        Ok(buffer)
    }
}
