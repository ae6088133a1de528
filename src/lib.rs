//! Rigid-body physics whose whole step runs in WGSL compute shaders, on your own [`wgpu`] device.
//!
//! # A first world
//!
//! Definitions go in and ids come out. A [`Geometry`] is a solid, a [`Shape`] places one in a
//! [`Body`] with a material, and the [`World`] holds them all.
//!
//! ```
//! use talus_physics::{Body, Geometry, Shape, World, WorldConfig};
//!
//! let mut world = World::headless(WorldConfig::default())?;
//! let slab = world.add_geometry(Geometry::cuboid([20.0, 1.0, 20.0]))?;
//! let ball = world.add_geometry(Geometry::sphere(0.5))?;
//! world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(Shape::new(slab)))?;
//! let id = world.add_body(Body::dynamic().at([0.0, 3.0, 0.0]).with(Shape::new(ball)))?;
//!
//! for _ in 0..90 {
//!     world.step()?;
//! }
//! assert!((world.body(id)?.position().y - 0.5).abs() < 0.01);
//! # Ok::<(), talus_physics::Error>(())
//! ```
//!
//! # In a game
//!
//! [`World::step`] waits for the GPU. A game instead makes the world on its renderer's device, with
//! [`required_limits`], records ticks into the frame's encoder, and takes in results as they come.
//!
//! ```
//! # use talus_physics::*;
//! # let mut world = World::headless(WorldConfig::default())?;
//! # let (device, queue) = (world.device().clone(), world.queue().clone());
//! # let elapsed = std::time::Duration::from_millis(17);
//! let mut encoder = device.create_command_encoder(&Default::default());
//! world.advance(&mut encoder, elapsed)?;
//! for (body, pose) in world.interpolated_poses() {
//!     // Draw it.
//! }
//! queue.submit([encoder.finish()]);
//! world.poll()?;
//! # Ok::<(), Error>(())
//! ```
//!
//! The getters of [`BodyRef`] read a mirror of the last finished tick, which is then a few ticks old.
//! So do not read a velocity, add to it and set it: [`BodyMut`] has impulses, forces, translations and
//! per-axis setters, which the GPU applies in order to the values that it has.
//!
//! # Help by symptom
//!
//! | symptom | remedy |
//! | --- | --- |
//! | A heavy body sinks into a light one, or a tall stack sways. | Raise [`WorldConfig::substeps`]. |
//! | Small bodies jitter or hover. | Set [`WorldConfig::length_unit`] to their size, and raise the substeps. |
//! | A ball rolls for ever. | Give it [`Shape::rolling_resistance`]. |
//! | The first step is slow, or one that brings in a new kind of shape. | Call [`Kernels::compile`] on another thread. |
//! | Results pause when a heap lands. | [`World::reserve`] room for its pairs and manifolds. |
//! | A body stopped dead. | See [`World::drain_frozen`]. |
//!
//! # Cargo features
//!
//! | feature | adds |
//! | --- | --- |
//! | `obj` | hulls from OBJ files |
//! | `scene` | the module `scene`, which reads scene files |
//! | `cli` | the `talus` command |

mod check;
mod clock;
mod config;
mod error;
#[allow(missing_docs, reason = "public only to the benchmarks")]
mod gpu;
mod id;
mod layout;
mod math;
mod model;
#[allow(missing_docs, reason = "public only to the benchmarks")]
mod parallel;
mod pipeline;
mod readback;
mod render;
#[cfg(feature = "scene")]
pub mod scene;
mod shape;
mod stages;
mod state;
mod stats;
#[cfg(test)]
mod testing;
#[cfg(feature = "obj")]
mod text;
mod world;

pub use clock::{Clock, Frame, TickRate};
pub use config::WorldConfig;
pub use error::{Error, Result};
pub use gpu::{AdapterChoice, optional_features, request_device, required_limits};
pub use id::{BodyId, GeometryId, ShapeId};
pub use math::{Axes, Pose};
pub use model::{Body, BodyType, Shape};
pub use render::{Picture, View};
pub use shape::{Geometry, MassOverride, MassProperties};
pub use stats::StepStats;
pub use world::{BodyMut, BodyRef, Capacity, Kernels, ShapeMut, ShapeRef, World};
pub use {glam, wgpu};

/// What this crate's own benchmarks reach. Not part of the API: it may change in any release.
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::gpu::{BindGroups, Columns, Gpu, Recorder};
    pub use crate::parallel::{Scan, Sort};
}
