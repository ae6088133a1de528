//! The GPU arrays of a world's particle sets, and what the application has asked of them for the next tick.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::{Buffer, Gpu, KeptGroups};
use crate::model::Model;
use crate::schema::Tick;
use crate::stages::particles::{Arrays, ParticleInputs, PassRequests, Pools, Resources, StagingRing, check_count};

#[derive(Default)]
pub struct Particles {
    /// The pools as the last recorded tick binds them. Only these describe the GPU's state.
    pub pools: Pools,
    pub staging: StagingRing,
    pub requests: PassRequests,
    /// The flags of `worlds_with_particles` as they were last uploaded.
    worlds: Option<(Vec<u32>, Uploaded)>,
}

/// A buffer and the bind groups that read it.
type Uploaded = Arc<(Buffer, KeptGroups)>;

impl Particles {
    /// A set has no arrays until a tick has been recorded with it.
    pub fn get(&self, set: ParticlesId) -> Option<&Arrays> {
        self.pools.arrays.get(&set)
    }

    /// Uploads the inputs of the next tick. A set that outgrows its arrays gets new ones there, which replace these
    /// only once the tick has been recorded.
    ///
    /// # Errors
    /// If the device has no room for a set. The set then remembers the refusal, so that it can be drained: see
    /// `overflow::pause_full_emitters`.
    pub fn upload(&mut self, gpu: &Gpu, model: &mut Model, params: &Tick) -> Result<ParticleInputs> {
        if model.particles().len() == 0 {
            return Ok(ParticleInputs::default());
        }
        let inputs = self.try_upload(gpu, model, params);
        if inputs.is_err() {
            let tick = model.next_tick();
            for slot in model.particles().slots() {
                let capacity = self.get(model.particles().id_at(slot)).map_or(0, Arrays::capacity);
                if model.particles()[slot].next_bound(params.dt) > capacity.into() {
                    model.particle_set_mut(slot).refused_tick = tick;
                }
            }
        }
        inputs
    }

    fn try_upload(&mut self, gpu: &Gpu, model: &Model, params: &Tick) -> Result<ParticleInputs> {
        let mut bounds = HashMap::new();
        for (slot, set) in model.particles().iter() {
            bounds.insert(slot, check_count(gpu, set.next_bound(params.dt))?);
        }
        let kept = Resources { pools: &self.pools, staging: &mut self.staging, requests: &mut self.requests };
        ParticleInputs::new(gpu, model, params, &bounds, kept)
    }

    /// A word for each world up to the last that has particles, which is one if the world has any, and the bind groups
    /// that read them. They are uploaded only if they have changed.
    pub fn worlds_with_particles(&mut self, gpu: &Gpu, model: &Model) -> Result<Uploaded> {
        let mut flags = Vec::new();
        for (slot, _) in model.particles().iter() {
            let world = model.world_of(slot) as usize;
            flags.resize(flags.len().max(world + 1), 0_u32);
            flags[world] = 1;
        }
        if let Some((_, uploaded)) = self.worlds.as_ref().filter(|(known, _)| *known == flags) {
            return Ok(uploaded.clone());
        }
        let buffer = gpu.upload("particle_worlds", &flags, wgpu::BufferUsages::STORAGE)?;
        Ok(self.worlds.insert((flags, Arc::new((buffer, KeptGroups::default())))).1.clone())
    }
}
