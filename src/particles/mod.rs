//! The host's side of particles: the public definitions, and the record that the host keeps of each set.
//!
//! The particles themselves live on the GPU. `stages::particles` records the kernels in `shaders/particles`.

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
