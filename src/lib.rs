//! Rigid-body and particle physics whose whole step runs in WGSL compute shaders, on your own [`wgpu`] device.
//!
//! # A first world
//!
//! Definitions go in and ids come out. A [`Geometry`] is a solid or a surface, a [`Shape`] places one in a [`Body`]
//! with a material, and the [`World`] holds them all.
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
//! assert!((world.body(id)?.position()?.y - 0.5).abs() < 0.01);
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
//! # let rocket = world.add_body(Body::dynamic())?;
//! let mut encoder = device.create_command_encoder(&Default::default());
//! // A frame may have no tick or several. The closure runs before each, so forces belong there.
//! world.advance_with(&mut encoder, elapsed, |world| world.body_mut(rocket)?.apply_force([0.0, 20.0, 0.0]))?;
//! for (body, pose) in world.interpolated_poses() {
//!     // Draw it.
//! }
//! queue.submit([encoder.finish()]);
//! world.poll()?;
//! # Ok::<(), Error>(())
//! ```
//!
//! The getters of [`BodyRef`] read a mirror of the last finished tick, which is then a few ticks old.
//! So do not read a velocity, add to it and set it: [`BodyMut`] has impulses, forces, translations, changes of
//! velocity and per-axis setters, which the GPU applies in order to the values that it has.
//!
//! # On screen
//!
//! The GPU interpolates transforms between ticks, into a buffer with an element for each [`BodyId::index`]. Put
//! [`WGSL`] before your vertex shader, and place each vertex with `talus_place`.
//!
//! ```
//! # use talus_physics::*;
//! # let mut world = World::headless(WorldConfig::default())?;
//! # let mut encoder = world.device().create_command_encoder(&Default::default());
//! # let (elapsed, camera) = (std::time::Duration::from_millis(17), glam::DVec3::ZERO);
//! let mut transforms = Transforms::default();
//!
//! // In each frame:
//! world.advance(&mut encoder, elapsed)?;
//! if world.update_transforms(&mut encoder, &mut transforms, camera)? {
//!     // Bind the new `transforms.buffer()`.
//! }
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | cull shapes, and draw them by mesh with indirect draws, as `examples/window.rs` does | [`DrawLists`], [`GeometryRef::surface`] |
//! | fill an instance buffer of your own | [`World::write_transforms`] |
//! | see why a scene misbehaves | [`Renderer`], [`Layers`], [`Tint`] |
//! | push bodies from a compute shader | [`World::before_tick`] |
//! | read hits and contacts in a compute shader | [`World::after_tick`] |
//! | follow an engine's own fixed clock | [`World::follow_clock`] |
//!
//! # Gameplay
//!
//! All of this works with ticks in flight, and none of it waits for the GPU.
//!
//! | to | use |
//! | --- | --- |
//! | learn of contacts, hits, sensors, sleep and removals | [`World::drain_events`] |
//! | read contact forces, or what is in a sensor | [`World::contacts`], [`World::contacts_of`], [`World::sensor_contents`] |
//! | ask what a body touches now | [`World::touching`] |
//! | learn what a world holds | [`World::bodies`], [`World::shapes`], [`World::geometry`], [`World::fields`] |
//! | sync an ECS | [`World::drain_moved`] |
//! | cast rays and shapes, or find overlaps | [`World::queries`], [`World::cast_rays`] |
//! | choose what collides | [`Shape::mask`], [`World::set_pair_ignored`], [`World::add_group`] |
//! | push or remove many bodies | [`World::detonate`], [`World::explode`], [`Field`], [`Body::lifetime`] |
//! | make things shatter | [`Fracture`], [`Body::breakable`] |
//! | end a projectile at its first hit | [`Body::on_hit`] |
//! | stop reading bodies back | [`Body::mirrored`], [`WorldConfig::mirror`] |
//! | read back only a few bodies | [`Body::always_mirrored`] |
//!
//! # Levels, joints, characters and particles
//!
//! | to | use |
//! | --- | --- |
//! | build a level | [`Mesh`], [`HeightField`], [`Shape::scale`], [`Shape::one_way`] |
//! | make a concave body | [`Geometry::convex_decomposition`] |
//! | join bodies | [`Joint`], [`World::set_motor_targets`] |
//! | make a rope, a bridge, a car or a ragdoll | [`World::add_rope`], [`World::add_bridge`], [`World::add_car`], [`World::add_ragdoll`] |
//! | walk about, or drive | [`Character`], [`Car::control`], [`Tire`] |
//! | pour water or sand, or throw sparks | [`Matter`], [`ParticlesMut`], [`Emitter`] |
//! | hang cloth, or drop a soft body | [`Fabric`] |
//! | draw particles | [`ParticleBuffers`] |
//!
//! # Saving and networking
//!
//! | to | use |
//! | --- | --- |
//! | save a game, or outlive a lost device | [`World::snapshot`], [`World::from_snapshot`] |
//! | correct a prediction | [`World::rollback`], [`World::set_body_states`] |
//! | find where two peers diverge | [`World::hash`] |
//! | report a bug | [`World::start_recording`], [`Replay`] |
//! | take a run to Blender | `Bake`, with the feature `files` |
//!
//! # Two dimensions, and many worlds
//!
//! The module [`planar`] is 2D. For learning and for sweeps, [`World::within`] builds thousands of worlds that step
//! together, and an [`Interface`] gives their actions and observations as dense arrays.
//!
//! # Help by symptom
//!
//! | symptom | remedy |
//! | --- | --- |
//! | A ragdoll's joint, a long rope or a low stack gives more than it may. | Give one of its bodies [`Body::solver_iterations`]. |
//! | Small bodies jitter or hover. | Set [`WorldConfig::length_unit`] to their size, and raise the substeps. |
//! | Bodies fall through a mesh. | Its triangles face the other way: reverse them, or make it [`Mesh::two_sided`]. |
//! | A projectile passes through a dynamic body. | Make it a [`Body::bullet`]. |
//! | A wheel will not pass 47 rad/s. | Give it [`Body::fast_spin`]. |
//! | A force is weaker at a low frame rate. | It lasts one tick, so apply it in [`World::advance_with`]. |
//! | A joint takes hold of a fast body in the wrong place. | The mirror is late. Use [`Joint::local_anchors`]. |
//! | A ball rolls for ever. | Give it [`Shape::rolling_resistance`]. |
//! | The first step is slow, or one that brings in a new kind of shape. | Call [`Kernels::compile_for`] or [`Kernels::compile`] on another thread, and keep a [pipeline cache](Kernels::with_cache). |
//! | A step returns [`Error::Limit`], and nothing moves. | The tick did not fit the device: see [`EventKind::TickSkipped`]. Remove or filter the bodies that caused it. |
//! | Results are wrong on one GPU alone. | Run `talus check` there, and report its table. |
//! | "Expected `wgpu::Device`, found a different `wgpu::Device`." | Some crate has turned on `wgpu-31` or `viewer`: see below. |
//! | Results pause when a heap lands. | [`World::reserve`] room for its pairs and manifolds. |
//! | A body stopped dead. | It fell asleep, or see [`EventKind::Frozen`]. |
//! | A body that creeps on purpose stops. | Lower its [`Body::sleep_threshold`]. |
//! | No events arrive. | They are opt-in: see [`Shape::events`] and [`WorldConfig::sleep_events`]. |
//! | Bodies are drawn a few ticks ahead of their events. | The GPU's transforms do not wait for the readback. Draw [`World::interpolated_poses`] instead. |
//! | The host's time grows with the bodies. | Switch [`WorldConfig::mirror`] off, and draw from [`Transforms`]. |
//! | Two runs part ways. | Compare [`World::hash`] tick by tick. Bits repeat only on one adapter and driver. |
//! | A character walks through a door. | It sees only the mirror. With [`WorldConfig::mirror`] off, give the door [`Body::always_mirrored`]. |
//! | A ray misses a body that is drawn in its way. | Host queries see the mirror. [`World::cast_rays`] sees the GPU's own state. |
//!
//! # Cargo features
//!
//! | feature | adds |
//! | --- | --- |
//! | `wgpu-30` | wgpu 30, which is the default |
//! | `wgpu-31` | wgpu 31 in its place, except with `viewer`, whose egui needs 30 |
//! | `files` | meshes and hulls from OBJ and glTF files, height fields from PNG files, and `Bake` |
//! | `scene` | the module `scene`, which reads scene files |
//! | `viewer` | the module `viewer`: a window, with winit and egui |
//! | `cli` | the `talus` command |
//!
//! The choice of wgpu is not additive: if any crate in a build turns on `wgpu-31` or `viewer`, that decides it for all.
//! A library should set `default-features = false`, and name wgpu's types through [`wgpu`].

#![forbid(unsafe_code)]

#[cfg(not(any(feature = "wgpu-30", feature = "wgpu-31")))]
compile_error!("talus-physics needs one of its features `wgpu-30` and `wgpu-31`");

#[cfg(any(not(feature = "wgpu-31"), feature = "viewer"))]
extern crate naga30 as naga;
#[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
extern crate naga31 as naga;
#[cfg(any(not(feature = "wgpu-31"), feature = "viewer"))]
pub extern crate wgpu30 as wgpu;
#[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
pub extern crate wgpu31 as wgpu;

mod assembly;
#[cfg(feature = "files")]
mod bake;
mod base;
mod character;
#[allow(missing_docs, reason = "public only to the benchmarks")]
mod gpu;
mod model;
#[allow(missing_docs, reason = "public only to the benchmarks")]
mod parallel;
mod particles;
mod persist;
mod pipeline;
pub mod planar;
mod query;
mod render;
#[cfg(feature = "scene")]
pub mod scene;
mod schema;
mod shape;
mod stages;
#[cfg(test)]
mod testing;
#[cfg(feature = "viewer")]
pub mod viewer;
mod world;

pub use assembly::{
    Assembly, Bone, BoneState, Bridge, Car, CarControls, CarDesign, DrivenWheels, End, Ragdoll, Rope, Skeleton,
    WheelState,
};
#[cfg(feature = "files")]
pub use bake::Bake;
pub use base::clock::{Clock, Frame, TickRate};
pub use base::error::{Error, Result};
pub use base::id::{AnyId, BodyId, EmitterId, FieldId, GeometryId, GroupId, JointId, ParticlesId, ShapeId};
pub use base::math::{Aabb, Axes, Pose};
pub use base::profile::Profile;
pub use character::{Bump, Character, CharacterConfig, Ground};
pub use glam;
pub use gpu::{AdapterChoice, optional_features, request_device, required_limits};
pub use model::BatchFeatures;
pub use model::config::WorldConfig;
pub use model::event::{BodyInfo, Contact, ContactPoint, Event, EventKind, Hit, JointInfo, ShapeInfo, Tear};
pub use model::{
    Body, BodyType, Breakable, Explosion, Field, Freedom, FreedomSettings, Interface, Joint, JointKind, MixRule, OnHit,
    Region, Servo, Shape, Tire, Water, Wave,
};
pub use particles::{Emitter, Fabric, Matter, Particle, ParticleRead, ParticleState};
pub use persist::recording::{Recording, RecordingFile};
pub use persist::replay::Replay;
pub use persist::snapshot::{Origin, Snapshot};
pub use pipeline::stats::{StepStats, Work};
pub use query::{CastHit, ClosestPoint, Queries, QueryFilter, Ray, RayBatch, RayBatchOptions};
pub use render::{
    DrawList, DrawLists, FluidMesh, FluidMeshBuffers, FluidSurface, Frustum, Instances, Layers, Picture, Renderer,
    Target, Tint, Transforms, View, WGSL,
};
pub use shape::surface::SurfaceMesh;
pub use shape::{
    Fracture, Geometry, GeometryKind, HeightField, MassOverride, MassProperties, Mesh, Piece, TriangleMaterial, Voronoi,
};
pub use stages::effects::EventBuffers;
pub use stages::exchange::TickBuffers;
pub use stages::particles::ParticlePassBuffers;
pub use world::{
    BodyMut, BodyRef, BodyState, Capacity, GeometryRef, InWorld, JointMut, JointRef, JointState, Kernels,
    ParticleBuffers, ParticlesMut, ParticlesRef, ShapeMut, ShapeRef, Touch, World,
};

/// What the command `talus kernel` reaches. Not part of the API: it may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod kernel_listing {
    pub use crate::stages::listing::{kernel_names, kernel_source};
}

/// The switch by which `talus bench --suite` and the tests try the solver's rival layouts. Not part of the API: it may
/// change in any release.
#[cfg(any(feature = "cli", feature = "unstable-internals"))]
#[doc(hidden)]
pub mod solver_layout {
    pub use crate::stages::SolverLayout;

    /// Has a world lay out its next ticks in this way. A snapshot or a recording does not note it.
    pub fn set(world: &mut crate::World, layout: SolverLayout) {
        world.pipeline.set_layout(layout);
    }
}

/// What this crate's own tests and benchmarks reach. Not part of the API: it may change in any release.
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::gpu::{BindGroups, Buffer, Columns, Gpu, Recorder};
    pub use crate::parallel::{Scan, Sort};
    pub use crate::schema::library::library;

    /// The bodies, mirrored or not, that an undrained event reports as frozen. The events stay queued.
    pub fn frozen_bodies(world: &crate::World) -> Vec<crate::BodyId> {
        world.model.event_queue().frozen_bodies()
    }
}

/// Has `cargo test --doc` compile the snippets of the README and the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {
            $(#[doc = include_str!(concat!("../", $path))] mod $name {})*
        };
    }

    pages! {
        readme: "README.md",
        architecture: "docs/architecture.md",
        batches: "docs/batches.md",
        characters: "docs/characters.md",
        contributing: "docs/contributing.md",
        conventions: "docs/conventions.md",
        destruction: "docs/destruction.md",
        from_box2d: "docs/from-box2d.md",
        from_rapier: "docs/from-rapier.md",
        gameplay: "docs/gameplay.md",
        joints: "docs/joints.md",
        levels: "docs/levels.md",
        limits: "docs/limits.md",
        loads: "docs/loads.md",
        particles: "docs/particles.md",
        performance: "docs/performance.md",
        planar: "docs/planar.md",
        platforms: "docs/platforms.md",
        rendering: "docs/rendering.md",
        saving: "docs/saving.md",
        water: "docs/water.md",
    }
    #[cfg(feature = "scene")]
    pages! { scenes: "docs/scenes.md", }
}
