//! The GPU's copy of a world's force fields and kill regions.

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::schema::FieldFlags;

/// The fields as they were last uploaded. A change makes a new buffer, since in-flight ticks still read the old one.
#[derive(Default)]
pub struct FieldBuffer {
    uploaded: Option<Buffer>,
}

/// The fields of one tick.
pub struct FieldInputs {
    /// It is `None` if the tick need not run the kernel that applies fields.
    pub buffer: Option<Buffer>,
    /// Whether any field is new or has changed, and so may wake bodies.
    pub has_changed: bool,
    pub upload_bytes: u64,
}

impl FieldBuffer {
    /// Returns the next tick's fields, which are uploaded if they have changed.
    ///
    /// The kernel that applies fields also ends lifetimes. So a tick that `has_expiries` gets a buffer even if there
    /// are no fields.
    pub fn upload(&mut self, gpu: &Gpu, model: &Model, has_expiries: bool) -> Result<FieldInputs> {
        let fields = model.fields().list();
        if fields.is_empty() && !has_expiries {
            return Ok(FieldInputs { buffer: None, has_changed: false, upload_bytes: 0 });
        }
        let mut upload_bytes = 0;
        if model.fields().is_stale() || fields.is_empty() || self.uploaded.is_none() {
            let buffer = gpu.upload("fields", &fields, wgpu::BufferUsages::STORAGE)?;
            upload_bytes = buffer.size();
            self.uploaded = Some(buffer);
        }
        let has_changed = fields.iter().any(|field| field.flags.contains(FieldFlags::CHANGED));
        Ok(FieldInputs { buffer: self.uploaded.clone(), has_changed, upload_bytes })
    }
}
