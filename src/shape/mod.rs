//! Geometry on the host: the public descriptions of shapes, their cooked form and mass, the records that the GPU reads,
//! and the distance and cast algorithms that queries use.
//!
//! A convex shape is a *core* (a point, a segment or a polytope) grown by a radius. A *concave* shape is a triangle
//! mesh or a height field.

mod concave;
mod convex;
mod cooked;
mod decomposition;
mod description;
#[cfg(feature = "files")]
mod files;
pub mod flat;
mod fracture;
mod geometry;
mod hull;
mod mass;
mod moments;
mod polytope;
mod ray;
pub mod records;
mod separation;
pub mod surface;

pub use concave::{ConcaveShape, HeightField, Mesh, PlacedConcave, TriangleMaterial};
pub use convex::{Convex, Gap, Impact};
pub use cooked::CookedShape;
pub use description::GeometryKind;
#[cfg(feature = "scene")]
pub use fracture::PlacedGeometry;
pub use fracture::{Anchor, Fracture, Piece, Voronoi};
pub use geometry::Geometry;
pub use mass::{Mass, MassOverride, MassProperties};
pub use polytope::Polytope;
pub use ray::SkinnedRay;
pub use separation::Separation;
