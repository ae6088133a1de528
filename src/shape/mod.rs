//! Geometry and mass, on the host.

mod convex;
mod geometry;
mod hull;
mod mass;
mod moments;
#[cfg(feature = "obj")]
mod obj;
mod polytope;
pub mod records;

pub use convex::{Convex, Impact};
pub use geometry::{Form, Geometry};
pub use mass::{Mass, MassOverride, MassProperties};
pub use polytope::Polytope;
