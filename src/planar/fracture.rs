//! Fractures in the plane.

use std::ops::Deref;

use glam::{Quat, Vec2, Vec3};

use super::{Geometry, vector};
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::shape::{self, Voronoi};

const PLANE: Plane = Plane { is_on: true };

/// A [`Fracture`](crate::Fracture) in the plane, which it dereferences to. A bond's area is its length, and a strength
/// is in newtons for each metre of that.
#[derive(Clone, Debug)]
pub struct Fracture(pub(super) shape::Fracture);

impl Deref for Fracture {
    type Target = shape::Fracture;

    fn deref(&self) -> &shape::Fracture {
        &self.0
    }
}

impl Fracture {
    /// As [`crate::Fracture::voronoi`].
    pub fn voronoi(geometry: &Geometry, cells: &Voronoi) -> Result<Self> {
        shape::Fracture::voronoi_in(PLANE, &[(geometry.0.clone(), Vec3::ZERO, Quat::IDENTITY)], cells).map(Self)
    }

    /// As [`crate::Fracture::of_parts`], with each part's position and angle.
    pub fn of_parts(parts: impl IntoIterator<Item = (Geometry, Vec2, f32)>, gap: f32) -> Result<Self> {
        let lifted = |(part, at, angle): (Geometry, Vec2, f32)| (part.0, vector(at), Quat::from_rotation_z(angle));
        let parts = parts.into_iter().take(shape::Fracture::MAX_PIECES as usize + 1).map(lifted);
        shape::Fracture::of_parts_in(PLANE, &parts.collect::<Vec<_>>(), gap).map(Self)
    }
}
