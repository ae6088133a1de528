#![doc = include_str!("../README.md")]

mod character;
mod components;
#[cfg(feature = "debug-drawing")]
mod debug;
mod events;
mod hierarchy;
mod host_time;
#[cfg(feature = "mesh")]
mod mesh_colliders;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod spatial_query;
mod step;
mod sync;
mod talus_world;
mod writeback;

pub use character::Character;
pub use components::*;
#[cfg(feature = "debug-drawing")]
pub use debug::{PhysicsDebugPlugin, PhysicsGizmos};
pub use events::{Collision, CollisionEnd, CollisionHit, CollisionStart, JointBroken, TalusEvent};
pub use host_time::HostTime;
#[cfg(feature = "mesh")]
pub use mesh_colliders::{ColliderConstructor, ColliderConstructorHierarchy, MeshError, triangles_of};
pub use plugin::{PhysicsSystems, TalusPlugin};
#[cfg(feature = "render")]
pub use render::{BrokenPiece, ParticleMesh};
pub use spatial_query::{SpatialHit, SpatialQuery, SpatialQueryFilter};
pub use step::{Gravity, PhysicsClock};
pub use talus_physics as talus;
pub use talus_world::TalusWorld;

/// What most games use.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::components::*;
    #[cfg(feature = "render")]
    pub use crate::{BrokenPiece, ParticleMesh};
    pub use crate::{
        Character, CollisionEnd, CollisionHit, CollisionStart, Gravity, JointBroken, PhysicsClock, PhysicsSystems,
        SpatialHit, SpatialQuery, SpatialQueryFilter, TalusEvent, TalusPlugin, TalusWorld,
    };
    #[cfg(feature = "mesh")]
    pub use crate::{ColliderConstructor, ColliderConstructorHierarchy};
    #[cfg(feature = "debug-drawing")]
    pub use crate::{PhysicsDebugPlugin, PhysicsGizmos};
}
