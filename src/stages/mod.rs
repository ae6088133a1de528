//! The stages of a tick. `pipeline::step` lists them in order.
//!
//! A stage is a module with a constant for each of its kernels, named after the shader's file, and these functions:
//!
//! - `record`, or several `record_…`, which record its dispatches;
//! - `kernels`, which lists every variant that it can dispatch, for tests and for compiling ahead of time;
//! - `needed`, which lists those that one world can dispatch, unless every world needs them all.
//!
//! A stage hands its results to others through the columns in `schema::column`. It imports no other stage, apart from
//! `control`, which has the dispatches that they all share.

pub mod blasts;
pub mod bounds;
pub mod color;
pub mod concave;
pub mod continuous;
pub mod control;
pub mod edits;
pub mod effects;
mod estimate;
pub mod events;
pub mod exchange;
mod features;
pub mod fields;
pub mod finish;
pub mod fracture;
mod inputs;
pub mod islands;
mod kernels;
pub mod layout;
#[cfg(feature = "cli")]
pub mod listing;
pub mod narrow;
pub mod overflow;
pub mod pairs;
pub mod particles;
pub mod projectiles;
pub mod rays;
mod rosters;
pub mod solve;
mod solver_plan;
pub mod tires;
pub mod transforms;
pub mod tree;
pub mod wake;
pub mod walkers;
pub mod water;
pub mod zones;

pub use estimate::SizeEstimate;
pub use features::{Follower, followers};
pub use inputs::TickInputs;
pub use kernels::{Needs, kernels, needed};
pub use rosters::Rosters;
pub use solver_plan::{SolverLayout, SolverPlan};
