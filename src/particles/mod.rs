//! The host's side of particles: the public definitions, and the record that the host keeps of each set.
//!
//! The particles themselves live on the GPU. `stages::particles` records the kernels in `shaders/particles`.

mod fabric;
mod families;
mod graph;
mod hinges;
mod matter;
mod particle;
mod set;
mod tears;
mod tethers;
mod topology;
mod whole_move;

pub use fabric::Fabric;
pub use families::{Families, looks_for};
pub use matter::{Kind, Matter};
pub use particle::{Emitter, Particle, ParticleRead, ParticleState};
pub use set::{MOST_WATCHED, Set, SetReport, StoredSet};
pub use tears::set_bits;
pub use topology::FabricTopology;
