use glam::{DVec3, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::math::Cells;
use crate::model::event::ShapeInfo;

/// A line to cast a ray or a shape along. The query that takes it checks it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: DVec3,
    pub(crate) direction: Vec3,
    pub(crate) reach: f32,
}

impl Ray {
    /// The direction can have any length but zero. The reach is in metres, and may be infinite.
    pub fn new(origin: impl Into<DVec3>, direction: impl Into<Vec3>, reach: f32) -> Self {
        Self { origin: origin.into(), direction: direction.into(), reach }
    }

    /// Where it starts.
    pub fn origin(self) -> DVec3 {
        self.origin
    }

    /// The direction as it was given, which need not have unit length.
    pub fn direction(self) -> Vec3 {
        self.direction
    }

    /// Checks the ray, and returns it with a direction of length 1 and a finite reach.
    pub(crate) fn checked(self, cells: Cells) -> Result<Self> {
        let direction = check::direction("direction", self.direction)?;
        let reach = check::within("reach", self.reach, 0.0..=f32::INFINITY)?.min(1e15);
        Ok(Self { origin: cells.check("origin", self.origin)?, direction, reach })
    }
}

/// Where a ray or a cast shape first meets a shape. One that starts inside the shape hits it at
/// distance 0, with the normal against its direction.
///
/// A ray that only touches a shape hits it: along a face, over an edge, down a seam, or in the plane of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The shape that was hit.
    pub shape: ShapeInfo,
    /// How far the ray or the cast shape went before the hit.
    pub distance: f32,
    /// The point of contact.
    pub point: DVec3,
    /// The unit normal, which points out of the shape that was hit.
    pub normal: Vec3,
    /// The triangle that was hit, if the shape is a mesh or a height field. The shape's
    /// [`material_tag`](ShapeInfo::material_tag) is then that triangle's, if it has its own.
    pub triangle: Option<u32>,
}
