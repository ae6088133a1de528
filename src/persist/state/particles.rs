//! The state of particles, which is kept in the arrays of their pools and not in columns.

use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::WaitMode;
use crate::model::Model;
use crate::particles::Kind;
use crate::pipeline::Pipeline;
use crate::schema::{Particle, SetMemory};
use crate::stages::particles::{Arrays, SetContents};

/// What the GPU has of one set of particles.
#[derive(Serialize, Deserialize)]
pub struct StoredSetState {
    set: ParticlesId,
    particles: Vec<Particle>,
    /// For a fabric, the unit normal at each particle, and then the mass that loads have given it, negated. A number
    /// there that is not negative means nothing. For grains, the shear displacement of each, or none.
    #[serde(rename = "normals")]
    extras: Vec<[f32; 4]>,
    #[serde(default)]
    memory: SetMemory,
    #[serde(default)]
    sensor_counts: Vec<u32>,
}

/// Reads each set that has been part of a tick. One that was added after the last tick has nothing on the GPU.
pub async fn read(pipeline: &Pipeline, model: &Model, wait_mode: WaitMode) -> Result<Vec<StoredSetState>> {
    let mut states = Vec::new();
    for (slot, set) in model.particles().iter() {
        let id = model.particles().id_at(slot);
        if let Some(SetContents { particles, extras, memory, sensor_counts }) =
            pipeline.read_particles(id, set, wait_mode).await?
        {
            states.push(StoredSetState { set: id, particles, extras, memory, sensor_counts });
        }
    }
    Ok(states)
}

pub fn write(pipeline: &mut Pipeline, model: &Model, states: &[StoredSetState]) -> Result<()> {
    for state in states {
        let set = &model.particles()[state.set.index()];
        let arrays = Arrays::restored(
            pipeline.gpu(),
            set,
            &state.particles,
            &state.extras,
            (state.memory, &state.sensor_counts),
        )?;
        pipeline.restore_particles(state.set, arrays);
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
        let normal_count = state.map_or(0, |state| state.extras.len());
        let living = set.known.living as usize;
        check::within("the number of particles", particle_count, living..=living)?;
        let most_normals = if set.matter.kind == Kind::Grains { living } else { set.topology.fabric_vertices.len() };
        check::within("the number of normals", normal_count, 0..=most_normals)?;
    }
    Ok(())
}
