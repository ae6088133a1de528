//! Transforms, between ticks.

use glam::DVec3;

use super::Pipeline;
use crate::base::error::Result;
use crate::gpu::Recorder;
use crate::model::Model;
use crate::render::Instances;
use crate::schema::{self, Blend, Viewpoint};
use crate::stages::transforms;

impl Pipeline {
    /// As shaders/transforms/write.wgsl reads them. Those of the ticks in flight count if one of them stalls.
    fn handovers(&self, model: &Model) -> Vec<u32> {
        let mut entries: Vec<_> = model.reset_slots().map(|slot| 2 * slot).collect();
        for flight in &self.flights {
            entries.extend(flight.inputs.uploads.reset_slots.iter().map(|slot| 2 * slot + 1));
        }
        entries.sort_unstable();
        entries.dedup_by_key(|entry| *entry / 2);
        entries
    }

    /// `alpha` of the way through the last recorded tick.
    pub fn write_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        model: &Model,
        to: Instances<'_>,
        origin: DVec3,
        alpha: f32,
    ) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let slots = model.bodies.slot_count();
        let words = to.checked(slots, self.gpu.binding_limit().0)?;
        let handovers = self.handovers(model);
        let blend = Blend {
            origin: Viewpoint::at(model.cells, origin)?,
            alpha,
            next_serial: self.next_serial,
            epoch: self.epoch,
            slots,
            known_slots: (self.columns.contents("bodies").bytes() / size_of::<schema::Body>() as u64) as u32,
            known_trails: (self.columns.contents("previous_poses").bytes() / size_of::<schema::Trail>() as u64) as u32,
            first_word: (to.offset / 4) as u32,
            stride: (to.stride / 4) as u32,
            is_matrix: to.is_matrix.into(),
            world: to.world.unwrap_or(0),
            worlds: to.world.map_or(1, |_| model.config.worlds),
            handovers: handovers.len() as u32,
        };
        let blend = self.gpu.upload("blend", &[blend], wgpu::BufferUsages::UNIFORM)?;
        let handovers = self.gpu.upload("handovers", &handovers, wgpu::BufferUsages::STORAGE)?;
        let mut recorder = Recorder::new(&self.gpu, &self.columns, &mut self.bind_groups, encoder);
        words.into_iter().for_each(|words| transforms::write(&mut recorder, &blend, &handovers, slots, words));
        recorder.finish().map(drop)
    }
}
