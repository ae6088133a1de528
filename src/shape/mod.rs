//! Geometry and mass, on the host.

mod geometry;
mod hull;
mod mass;
mod moments;
#[cfg(feature = "obj")]
mod obj;
mod polytope;
pub mod records;

pub use geometry::{Form, Geometry};
pub use mass::{Mass, MassOverride, MassProperties};
pub use polytope::Polytope;
