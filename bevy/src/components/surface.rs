//! The components that go with a collider. But for [`Sensor`], a collider that lacks one takes that of the nearest
//! ancestor, up to its body.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// A collider's coefficient of friction. Without one it is 0.6, and a pair takes the geometric mean.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct Friction(pub f32);

/// How much of the speed of an impact a collider gives back, from 0 to 1. A pair takes the larger.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct Restitution(pub f32);

/// A collider's resistance to rolling, as a multiple of its load times its radius. A pair takes the larger.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct RollingResistance(pub f32);

/// A collider's density, in kg/m³. Without one it is 1,000.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct ColliderDensity(pub f32);

/// Two colliders meet if the memberships of each share a bit with the filters of the other.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct CollisionLayers {
    /// The layers that the collider is in. The default is the first.
    pub memberships: u32,
    /// The layers that it meets. The default is all.
    pub filters: u32,
}

impl CollisionLayers {
    /// Layers from their bits.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// Makes the collider on this entity push nothing and weigh nothing. It raises collision events as the colliders of
/// moving bodies enter and leave it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Sensor;

/// Has the colliders at and below this entity raise [`CollisionStart`](crate::CollisionStart),
/// [`CollisionEnd`](crate::CollisionEnd) and [`CollisionHit`](crate::CollisionHit), which its observers get.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct CollisionEventsEnabled;

/// The colliders that touch those at and below this entity, as the collision events have told.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(CollisionEventsEnabled)]
pub struct CollidingEntities {
    /// The number of collisions with each.
    #[reflect(ignore)]
    pub(crate) counts: EntityHashMap<u32>,
}

impl CollidingEntities {
    /// Whether a collider is among them.
    pub fn contains(&self, collider: Entity) -> bool {
        self.counts.contains_key(&collider)
    }

    /// The colliders, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.counts.keys().copied()
    }
}
