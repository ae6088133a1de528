//! The state of particles, which each set keeps in arrays of its own and not in columns.

use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::WaitMode;
use crate::model::Model;
use crate::pipeline::Pipeline;
use crate::schema::Particle;

/// What the GPU has of one set of particles.
#[derive(Serialize, Deserialize)]
pub struct StoredSetState {
    set: ParticlesId,
    particles: Vec<Particle>,
    /// The unit normal at each particle of a fabric, and then the length of the enclosed volume's gradient there.
    normals: Vec<[f32; 4]>,
}

/// Reads each set that has been part of a tick. One that was added after the last tick has nothing on the GPU.
pub async fn read(pipeline: &Pipeline, model: &Model, wait_mode: WaitMode) -> Result<Vec<StoredSetState>> {
    let mut states = Vec::new();
    for (slot, set) in model.particles().iter() {
        let id = model.particles().id_at(slot);
        if let Some((particles, normals)) = pipeline.read_particles(id, set, wait_mode).await? {
            states.push(StoredSetState { set: id, particles, normals });
        }
    }
    Ok(states)
}

pub fn write(pipeline: &mut Pipeline, model: &Model, states: &[StoredSetState]) -> Result<()> {
    for state in states {
        let set = &model.particles()[state.set.index()];
        pipeline.restore_particles(state.set, set, &state.particles, &state.normals)?;
    }
    Ok(())
}

pub fn check(model: &Model, states: &[StoredSetState]) -> Result<()> {
    for state in states {
        model.particles().slot_of(state.set)?;
    }
    for (slot, set) in model.particles().iter() {
        // If a file has a set twice, the later one is what `write` leaves on the GPU.
        let state = states.iter().rfind(|state| state.set.index() == slot);
        let particle_count = state.map_or(0, |state| state.particles.len());
        let normal_count = state.map_or(0, |state| state.normals.len());
        let living = set.known.living as usize;
        check::within("the number of particles", particle_count, living..=living)?;
        check::within("the number of normals", normal_count, 0..=set.topology.fabric_vertices.len())?;
    }
    Ok(())
}
