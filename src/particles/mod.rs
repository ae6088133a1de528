//! Sets of particles, as the host knows them.

mod fabric;
mod matter;
mod particle;
mod set;
mod topology;

pub use fabric::Fabric;
pub use matter::{Kind, Matter};
pub use particle::{Emitter, Particle, ParticleRead, ParticleState};
pub use set::{MOST_WATCHED, Set, SetReport, StoredSet};
pub use topology::FabricTopology;
