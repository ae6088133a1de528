//! Physics in two dimensions, on the same pipeline.
//!
//! The types here take [`Vec2`] and angles, which are in radians and counter-clockwise. Mass is by area, and a density
//! is in kg/m². A [`World`] is also the crate's own [`World`](crate::World), with
//! [`planar`](crate::WorldConfig::planar) set, so stepping, events, groups, fields, particles, snapshots and drawing
//! are as they are there. Their vectors have a z of zero, and anything that would leave the plane is refused.
//!
//! ```
//! use talus_physics::WorldConfig;
//! use talus_physics::planar::{Body, Geometry, Shape, World};
//!
//! let mut world = World::headless(WorldConfig::default())?;
//! let ground = world.add_geometry(Geometry::chain([[9.0, 0.0], [0.0, 0.0], [-9.0, 2.0]])?)?;
//! let wheel = world.add_geometry(Geometry::circle(0.5))?;
//! world.add_body(Body::fixed().with(Shape::new(ground)))?;
//! let id = world.add_body(Body::dynamic().at([-4.0, 2.0]).with(Shape::new(wheel)))?;
//! for _ in 0..60 {
//!     world.step()?;
//! }
//! assert!(world.body(id)?.velocity()?.x > 0.5 && world.body(id)?.angle()? < 0.0);
//! # Ok::<(), talus_physics::Error>(())
//! ```

mod body;
mod definitions;
mod fracture;
mod queries;
mod world;

use std::ops::Mul;

pub use body::{BodyMut, BodyRef};
pub use definitions::{Body, Geometry, Joint, Shape, particle};
pub use fracture::Fracture;
use glam::{DVec2, DVec3, Mat4, Quat, Vec2, Vec3};
pub use queries::{CastHit, Queries, Touch, ray};
pub use world::World;

/// A position and an angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The position, in metres.
    pub position: DVec2,
    /// The angle, in radians. An angle that is read from a world is from -π to π.
    pub angle: f32,
}

impl Pose {
    /// The pose at the origin, with an angle of zero.
    pub const IDENTITY: Self = Self { position: DVec2::ZERO, angle: 0.0 };

    /// A pose from its parts.
    pub fn new(position: impl Into<DVec2>, angle: f32) -> Self {
        Self { position: position.into(), angle }
    }

    /// As [`crate::Pose::inverse`].
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::new(Self::new(DVec2::ZERO, -self.angle) * -self.position, -self.angle)
    }

    /// As [`crate::Pose::lerp`]. The angle is from -π to π.
    #[must_use]
    pub fn lerp(self, to: Self, alpha: impl Into<f64>) -> Self {
        crate::base::math::Pose::from(self).lerp(to.into(), alpha).into()
    }

    /// As [`crate::Pose::to_mat4`].
    pub fn to_mat4(self) -> Mat4 {
        crate::base::math::Pose::from(self).to_mat4()
    }
}

/// Takes a point from the pose's own frame to the world.
impl Mul<DVec2> for Pose {
    type Output = DVec2;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "a pose rotates a point, and then translates it")]
    fn mul(self, point: DVec2) -> DVec2 {
        self.position + DVec2::from_angle(self.angle.into()).rotate(point)
    }
}

/// `parent * child` is the pose in the world of a `child` that is given in the frame of `parent`.
impl Mul for Pose {
    type Output = Self;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "rotations compose by adding their angles")]
    fn mul(self, child: Self) -> Self {
        Self::new(self * child.position, self.angle + child.angle)
    }
}

impl From<Pose> for crate::base::math::Pose {
    fn from(pose: Pose) -> Self {
        Self::new(point(pose.position), Quat::from_rotation_z(pose.angle))
    }
}

impl From<crate::base::math::Pose> for Pose {
    fn from(pose: crate::base::math::Pose) -> Self {
        Self::new(pose.position.truncate(), (pose.rotation * Vec3::X).truncate().to_angle())
    }
}

fn point(point: impl Into<DVec2>) -> DVec3 {
    point.into().extend(0.0)
}

fn vector(vector: impl Into<Vec2>) -> Vec3 {
    vector.into().extend(0.0)
}

fn spin(about_z: f32) -> Vec3 {
    Vec3::ZERO.with_z(about_z)
}
