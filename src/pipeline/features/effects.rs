//! The application's compute passes that follow the next tick.

use std::sync::Arc;

use crate::base::error::Result;
use crate::gpu::Gpu;
use crate::schema::Viewpoint;
use crate::stages::effects::{EffectPass, Effects};

#[derive(Default)]
pub struct EffectRequests {
    origin: Viewpoint,
    passes: Vec<Arc<dyn EffectPass>>,
    /// Whether the next tick leaves its hits out of its report.
    pub keeps_hits_on_gpu: bool,
}

impl EffectRequests {
    pub fn has_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    /// The origin that the passes count positions from, if there are any. They all share one.
    pub fn pass_origin(&self) -> Option<Viewpoint> {
        self.has_passes().then_some(self.origin)
    }

    /// Adds a pass. `origin` must equal [`pass_origin`](Self::pass_origin), if there is one.
    pub fn add_pass(&mut self, origin: Viewpoint, pass: Arc<dyn EffectPass>) {
        self.origin = origin;
        self.passes.push(pass);
    }

    pub fn upload(&self, gpu: &Gpu) -> Result<Option<Effects>> {
        let Some(origin) = self.pass_origin() else { return Ok(None) };
        let origin = gpu.upload("origin", &[origin], wgpu::BufferUsages::UNIFORM)?;
        Ok(Some(Effects { origin, passes: self.passes.clone() }))
    }
}
