//! Adding and removing sets of particles. A set keeps its own invariants, and no other part depends on it.

use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::model::Model;
use crate::particles::Set;

impl Model {
    pub fn add_particle_set(&mut self, set: Set) -> ParticlesId {
        self.particles.insert_in(self.selected_world, set)
    }

    pub fn remove_particle_set(&mut self, id: ParticlesId) -> Result<()> {
        let slot = self.particles.slot_of(id)?;
        self.particles.remove(slot);
        Ok(())
    }

    pub fn particle_set_mut(&mut self, slot: u32) -> &mut Set {
        &mut self.particles[slot]
    }
}
