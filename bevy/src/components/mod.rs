//! The components that describe bodies, colliders and joints.
//!
//! Most have a summary tick, with which the plugin passes over a whole table of entities that have not changed.

mod body;
mod collider;
mod crowd;
mod joint;
mod surface;

pub use body::*;
pub use collider::*;
pub use crowd::*;
pub use joint::*;
pub use surface::*;
