//! Adding and removing sets of particles. A set keeps its own invariants, and no other part depends on it.

use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::model::Model;
use crate::particles::Set;

impl Model {
    /// Refuses a new set that cannot meet the others of its world.
    pub fn check_particle_set(&self, world: u32, set: &Set) -> Result<()> {
        let slots = (world..self.particles.slot_count()).step_by(self.config.worlds as usize);
        slots.filter_map(|slot| self.particles.get(slot)).try_for_each(|other| set.matter.check_beside(&other.matter))
    }

    /// Wakes the bodies that may have fallen asleep on a set, from which particles are about to vanish.
    pub fn wake_bodies_on_particles(&mut self, slot: u32) {
        if self.particles[slot].matter.pushes_bodies && self.config.sleep {
            self.fields.wake_bodies_on_particles(self.world_of(slot));
        }
    }

    pub fn add_particle_set(&mut self, set: Set) -> ParticlesId {
        self.particles.insert_in(self.selected_world, set)
    }

    pub fn remove_particle_set(&mut self, id: ParticlesId) -> Result<()> {
        let slot = self.particles.slot_of(id)?;
        self.wake_bodies_on_particles(slot);
        self.particles.remove(slot);
        Ok(())
    }

    pub fn particle_set_mut(&mut self, slot: u32) -> &mut Set {
        &mut self.particles[slot]
    }
}
