//! Writing interpolated transforms for a renderer, between ticks.
//!
//! The host cannot know whether the GPU will have run the last recorded tick by the time that this pass runs, since an
//! earlier tick may stall. So the pass is given the serial that should be due, and checks for itself.

use glam::DVec3;

use super::Pipeline;
use crate::base::error::Result;
use crate::gpu::Recorder;
use crate::model::Model;
use crate::schema::{Blend, Viewpoint, column};
use crate::stages::transforms;

/// Where the transforms go, and in what form.
pub struct TransformOutput<'a> {
    /// The bytes to write to. It is `None` if the world has no body slots.
    pub binding: Option<wgpu::BindingResource<'a>>,
    /// The position of the first transform in the binding, in 32-bit words.
    pub first_word: u32,
    /// The distance between transforms, in 32-bit words.
    pub stride_words: u32,
    pub is_matrix: bool,
    /// The one world of a batch whose bodies are present, or `None` for all worlds.
    pub world: Option<u32>,
}

impl Pipeline {
    /// Records a pass that writes every body's pose `alpha` of the way through the last recorded tick.
    pub fn write_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        model: &Model,
        output: TransformOutput<'_>,
        origin: DVec3,
        alpha: f32,
    ) -> Result<()> {
        self.check_failure()?;
        let slots = model.bodies().slot_count();
        let columns = self.tables.columns();
        let reassigned_slots = self.reassigned_slots(model);
        let blend = Blend {
            origin: Viewpoint::at(model.cells(), origin)?,
            alpha,
            next_serial: self.queue.next_serial(),
            epoch: self.queue.epoch(),
            slots,
            known_slots: columns.contents_len(column::BODIES),
            known_previous_poses: columns.contents_len(column::PREVIOUS_POSES),
            first_word: output.first_word,
            stride: output.stride_words,
            is_matrix: output.is_matrix.into(),
            world: output.world.unwrap_or(0),
            worlds: if output.world.is_some() { model.config().worlds } else { 1 },
            reassigned_slots: reassigned_slots.len() as u32,
        };
        let blend = self.gpu.upload("blend", &[blend], wgpu::BufferUsages::UNIFORM)?;
        let reassigned_slots = self.gpu.upload("handovers", &reassigned_slots, wgpu::BufferUsages::STORAGE)?;
        let mut recorder = Recorder::new(&self.gpu, columns, &mut self.bind_groups, encoder);
        if let Some(binding) = output.binding {
            transforms::write(&mut recorder, &blend, &reassigned_slots, slots, binding);
        }
        recorder.finish()?;
        Ok(())
    }

    /// The body slots that gain or lose a body, in order and each once, as `shaders/transforms/write.wgsl` reads them.
    ///
    /// An entry is twice the slot if the change is still a pending edit, and one more than that if the change belongs
    /// to an in-flight tick. The GPU will have made the latter by the time that the pass runs, unless a tick stalls.
    fn reassigned_slots(&self, model: &Model) -> Vec<u32> {
        let mut entries: Vec<u32> = model.edit_queue().reset_slots().map(|slot| 2 * slot).collect();
        for inputs in self.queue.inputs() {
            entries.extend(inputs.uploads.reset_slots.iter().map(|slot| 2 * slot + 1));
        }
        // A pending edit sorts before the same slot's in-flight changes, and so is the entry that stays.
        entries.sort_unstable();
        entries.dedup_by_key(|entry| *entry / 2);
        entries
    }
}
