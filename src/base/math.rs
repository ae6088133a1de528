//! Poses, axes and the grid of cells that positions are kept in.

use std::ops::BitOr;

use glam::{DVec3, IVec3, Quat, Vec3};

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
    /// A pose from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation }
    }

    /// Where a point of the pose's own frame lies in the world.
    pub fn transform_point(&self, point: impl Into<Vec3>) -> DVec3 {
        self.position + (self.rotation * point.into()).as_dvec3()
    }

    pub(crate) fn lerp(self, to: Self, alpha: f64) -> Self {
        Self::new(self.position.lerp(to.position, alpha), self.rotation.slerp(to.rotation, alpha as f32))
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
