//! The GPU arrays of a world's particle sets.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::Gpu;
use crate::model::Model;
use crate::schema::Tick;
use crate::stages::particles::{Arrays, SetInputs};

/// Each set's arrays, as the last recorded tick binds them. A clone shares the buffers.
#[derive(Clone, Default)]
pub struct ParticleArrays {
    by_set: HashMap<ParticlesId, Arrays>,
}

impl ParticleArrays {
    /// A set has no arrays until a tick has been recorded with it.
    pub fn get(&self, set: ParticlesId) -> Option<&Arrays> {
        self.by_set.get(&set)
    }

    pub fn insert(&mut self, set: ParticlesId, arrays: Arrays) {
        self.by_set.insert(set, arrays);
    }

    pub fn remove(&mut self, set: ParticlesId) {
        self.by_set.remove(&set);
    }

    pub fn bytes(&self) -> u64 {
        self.by_set.values().map(|arrays| arrays.bytes).sum()
    }

    /// Uploads each set's inputs for the next tick. A set that outgrows its arrays gets new ones in its inputs, which
    /// replace these only once the tick has been recorded.
    ///
    /// # Errors
    /// If the device has no room for a set. The set then remembers the refusal, so that it can be drained: see
    /// `overflow::pause_full_emitters`.
    pub fn upload(&self, gpu: &Gpu, model: &mut Model, params: &Tick) -> Result<Vec<SetInputs>> {
        let mut sets = Vec::new();
        for slot in model.particles().slots() {
            let arrays = self.get(model.particles().id_at(slot));
            match SetInputs::new(gpu, model, slot, arrays, params, model.config().substeps) {
                Ok(inputs) => sets.push(inputs),
                Err(refusal) => {
                    model.particle_set_mut(slot).refused_tick = model.next_tick();
                    return Err(refusal);
                }
            }
        }
        Ok(sets)
    }
}
