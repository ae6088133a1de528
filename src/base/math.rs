//! Poses, boxes, axes and the grid of cells that positions are kept in.

use std::ops::{BitOr, Mul};

use glam::{DVec3, IVec3, Mat4, Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;

/// How far from the origin a body can be, in cells.
pub const MAX_CELL: u32 = 1 << 24;
/// The width of a cell in length units, before it is rounded to a power of two.
const UNITS_PER_CELL: f32 = 16.0;

/// A position and an orientation in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pose {
    /// The position, in metres.
    pub position: DVec3,
    /// The orientation, as a unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The pose at the origin, with no rotation.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation }
    }

    /// Where a point of the pose's own frame lies in the world.
    pub fn transform_point(&self, point: impl Into<Vec3>) -> DVec3 {
        self.position + (self.rotation * point.into()).as_dvec3()
    }

    /// The pose that undoes this one. So `pose.inverse() * point` is a point of the world in the pose's own frame.
    #[must_use]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(Self::new(DVec3::ZERO, rotation) * -self.position, rotation)
    }

    /// The pose that lies a fraction `alpha` of the way to another. It turns the shorter way round, at a steady rate.
    #[must_use]
    pub fn lerp(self, to: Self, alpha: impl Into<f64>) -> Self {
        let alpha = alpha.into();
        Self::new(self.position.lerp(to.position, alpha), self.rotation.slerp(to.rotation, alpha as f32))
    }

    /// The matrix from the pose's own frame to the world. It rounds the position to `f32`, so far from the origin
    /// subtract the camera's position first.
    pub fn to_mat4(self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position.as_vec3())
    }
}

/// Takes a point from the pose's own frame to the world, in double precision.
impl Mul<DVec3> for Pose {
    type Output = DVec3;

    fn mul(self, point: DVec3) -> DVec3 {
        self.position + self.rotation.as_dquat().normalize() * point
    }
}

/// `parent * child` is the pose in the world of a `child` that is given in the frame of `parent`.
impl Mul for Pose {
    type Output = Self;

    fn mul(self, child: Self) -> Self {
        Self::new(self * child.position, self.rotation * child.rotation)
    }
}

/// An axis-aligned bounding box. In a planar world its z is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// The middle of the box.
    pub fn center(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The full edge lengths of the box.
    pub fn size(self) -> Vec3 {
        (self.max - self.min).as_vec3()
    }

    /// The least box that holds both this one and another.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Takes away the depth that the shapes of a planar world have.
    pub(crate) fn in_plane(self, plane: Plane) -> Self {
        if plane.is_on { Self { min: self.min.with_z(0.0), max: self.max.with_z(0.0) } } else { self }
    }
}

/// A set of world axes, joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Axes(pub(crate) u32);

impl Axes {
    /// No axis.
    pub const NONE: Self = Self(0);
    /// The x axis.
    pub const X: Self = Self(1);
    /// The y axis.
    pub const Y: Self = Self(2);
    /// The z axis.
    pub const Z: Self = Self(4);
    /// All three.
    pub const ALL: Self = Self(7);

    /// Whether every axis of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |axis| self.contains(Self(1 << axis)))
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Splits positions into an integer cell and an offset from its middle.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    size: f64,
    pub plane: Plane,
}

impl Cells {
    /// A cell is about 16 length units wide. Its size is a power of two, so that moving between cells rounds nothing.
    pub fn new(length_unit: f32) -> Self {
        Self { size: f64::from(UNITS_PER_CELL * length_unit).log2().round().exp2(), plane: Plane::default() }
    }

    pub fn of_size(size: f32) -> Result<Self> {
        let cells = Self::new(check::within("cell_size", size, 1e-3..=3e5)? / UNITS_PER_CELL);
        if cells.size() == size { Ok(cells) } else { Err(check::invalid("cell_size", size, "a power of two")) }
    }

    pub fn size(self) -> f32 {
        self.size as f32
    }

    pub fn check(self, name: &'static str, position: DVec3) -> Result<DVec3> {
        let reach = self.size * f64::from(MAX_CELL);
        if position.is_finite() && position.abs().max_element() <= reach {
            return Ok(position);
        }
        Err(check::invalid(name, position.to_array(), format!("finite, and within {reach} of the origin")))
    }

    /// Checks a position as `check` does, and in a planar world also that it lies in the plane.
    pub fn place(self, name: &'static str, position: DVec3) -> Result<DVec3> {
        self.plane.point(name, self.check(name, position)?)
    }

    pub fn split(self, position: DVec3) -> (IVec3, Vec3) {
        let cell = (position / self.size).round();
        (cell.as_ivec3(), (position - cell * self.size).as_vec3())
    }

    pub fn join(self, cell: IVec3, offset: Vec3) -> DVec3 {
        cell.as_dvec3() * self.size + offset.as_dvec3()
    }
}
