//! Geometry and mass, on the host.

mod concave;
mod convex;
mod decomposition;
#[cfg(feature = "files")]
mod files;
pub mod flat;
mod geometry;
mod hull;
mod mass;
mod moments;
mod polytope;
mod ray;
pub mod records;

pub use concave::{ConcaveShape, HeightField, Mesh, PlacedConcave, TriangleMaterial};
pub use convex::{Convex, Gap, Impact};
pub use geometry::{CookedShape, Geometry};
pub use mass::{Mass, MassOverride, MassProperties};
pub use polytope::Polytope;
pub use ray::SkinnedRay;
