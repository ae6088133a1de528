//! The components of a body.

use bevy::prelude::*;

/// Makes an entity a body. Its shapes are the [`Collider`](crate::Collider)s on it and on its descendants.
///
/// The plugin writes its `Transform`. To write that yourself is to teleport the body.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(summary_tick)]
#[reflect(Component, Default)]
#[require(Transform, LinearVelocity, AngularVelocity)]
pub enum RigidBody {
    /// Forces and contacts move it.
    #[default]
    Dynamic,
    /// Only its velocity moves it, and it pushes whatever is in its way.
    Kinematic,
    /// It stays where it is put.
    Static,
}

/// Keeps a body on the GPU. Nothing of it is read back, and it costs the host nothing in a frame.
///
/// Its meshes, and those of its descendants, are still drawn where it is, and it still raises collision events. Its
/// `Transform` and velocities keep the values that you gave them, and queries and characters do not see it. The plugin
/// reads a `Transform` in such a body's tree only when one is inserted, and the body does not follow its ancestors.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct GpuOnly;

/// The velocity of a body's centre of mass, in m/s.
///
/// What you read is a few ticks old, with your own changes since then added. So the plugin sends what you have
/// *changed* it by, and `velocity.0 += push` adds exactly `push` to the velocity that the body really has. A value is
/// set outright where you insert the component, where you teleport the body at the same time, and along an axis that
/// you bring to exactly zero. The component of a [`GpuOnly`] body is never brought up to date, so insert it to set that
/// one's velocity.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct LinearVelocity(pub Vec3);

/// A body's angular velocity in world axes, in rad/s. Changes work as those of a [`LinearVelocity`] do.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct AngularVelocity(pub Vec3);

/// A body's mass in kg, in place of that which follows from its colliders' densities.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct Mass(pub f32);

/// A body's centre of mass in its own frame, in place of that of its colliders.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct CenterOfMass(pub Vec3);

/// A body's moments of inertia about its own axes in kg·m², in place of those of its colliders.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct AngularInertia(pub Vec3);

/// The factor on gravity for a body.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct GravityScale(pub f32);

/// The rate at which a body's velocity decays, in 1/s.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct LinearDamping(pub f32);

/// The rate at which a body's angular velocity decays, in 1/s.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct AngularDamping(pub f32);

/// A force in N and world axes that acts on a body in every tick. For one tick, use
/// [`TalusWorld::body_of_mut`](crate::TalusWorld::body_of_mut).
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct ConstantForce(pub Vec3);

/// A torque in N·m and world axes that acts on a body in every tick.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct ConstantTorque(pub Vec3);

/// The world axes that a body cannot move along, or turn about.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(summary_tick)]
#[reflect(Component, Default)]
pub struct LockedAxes {
    /// The axes that it cannot move along.
    pub translation: BVec3,
    /// The axes that it cannot turn about.
    pub rotation: BVec3,
}

impl LockedAxes {
    /// The body can move, and cannot turn.
    pub const ROTATION_LOCKED: Self = Self { translation: BVec3::FALSE, rotation: BVec3::TRUE };
    /// The body can turn, and cannot move.
    pub const TRANSLATION_LOCKED: Self = Self { translation: BVec3::TRUE, rotation: BVec3::FALSE };
}

impl Default for LockedAxes {
    fn default() -> Self {
        Self { translation: BVec3::FALSE, rotation: BVec3::FALSE }
    }
}

/// The seconds after which a body is removed and its entity despawned. They count from when this is inserted or
/// changed. In a [`Crowd`](crate::Crowd) each member has that long, and the entity stays.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component)]
pub struct Lifetime(pub f32);

/// Keeps a fast body from passing through other moving ones. No body passes through static ones.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[doc(alias = "SweptCcd")]
pub struct Bullet;

/// Keeps a body awake.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct SleepingDisabled;

/// Takes a body out of the simulation, with its colliders and joints, until this is removed.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct RigidBodyDisabled;

/// Lets a body shatter. Its entity needs a convex [`Collider`](crate::Collider) of its own, which is its only one. Its
/// shape, its density and this component are fixed once the body has been made.
///
/// When the body first breaks, its meshes give way to a child entity for each piece: see `BrokenPiece`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(RigidBody)]
#[non_exhaustive]
pub struct Breakable {
    /// The stress at which pieces part, in Pa. A crate that is to survive a fall of half a metre needs about 1e5.
    pub strength: f32,
    /// The number of pieces.
    pub pieces: u32,
    /// Chooses among the ways to cut that many.
    pub seed: u64,
}

impl Breakable {
    /// A body of this many pieces, which part at a stress in Pa.
    pub fn new(pieces: u32, strength: f32) -> Self {
        Self { strength, pieces, seed: 0 }
    }

    /// Sets the [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
