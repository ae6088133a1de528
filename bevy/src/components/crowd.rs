//! Many bodies as one entity.

use bevy::prelude::*;

/// Makes one entity stand for many bodies, its *members*, which stay on the GPU as [`GpuOnly`](crate::GpuOnly) ones do.
///
/// Every member has the entity's [`Collider`](crate::Collider), its scale, and its other components of a body, and is
/// dynamic unless it has another [`RigidBody`](crate::RigidBody). A member starts with the entity's velocities. The
/// entity gets the collision events of them all, and [`TalusWorld::members_of`](crate::TalusWorld::members_of) gives
/// their ids.
///
/// Each is drawn with the entity's own mesh and material, and not with those of its children. It is drawn from its
/// first tick on, while it is enabled.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_talus::prelude::*;
/// # fn spawn(mut commands: Commands, mesh: Mesh3d, material: MeshMaterial3d<StandardMaterial>) {
/// let tower = (0..1000).map(|floor| Vec3::Y * floor as f32);
/// commands.spawn((Crowd::new(tower), Collider::cuboid(1.0, 1.0, 1.0), mesh, material));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(summary_tick)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Crowd {
    /// The members that have no body yet, each with its velocity.
    pub(crate) newcomers: Vec<(Isometry3d, Vec3)>,
}

impl Crowd {
    /// A crowd with a member at rest at each pose. Poses count from the entity's position and rotation.
    pub fn new(poses: impl IntoIterator<Item = impl Into<Isometry3d>>) -> Self {
        Self { newcomers: poses.into_iter().map(|pose| (pose.into(), Vec3::ZERO)).collect() }
    }

    /// Adds a member. Its pose counts from the entity's, and its velocity is in world axes.
    pub fn push(&mut self, pose: impl Into<Isometry3d>, velocity: Vec3) {
        self.newcomers.push((pose.into(), velocity));
    }
}
