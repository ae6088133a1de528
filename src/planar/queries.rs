//! Queries in the plane.

use glam::{DVec2, Quat, Vec2};

use super::{Geometry, Pose, point, vector};
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::model::event::ShapeInfo;
use crate::query::{QueryFilter, Ray};

/// A [`Ray`] in the plane, for a query or for [`cast_rays`](crate::World::cast_rays).
pub fn ray(origin: impl Into<DVec2>, direction: impl Into<Vec2>, reach: f32) -> Ray {
    Ray::new(point(origin), vector(direction), reach)
}

/// The 2D form of [`crate::CastHit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The shape that was hit.
    pub shape: ShapeInfo,
    /// How far the ray or the cast shape went before the hit.
    pub distance: f32,
    /// The point of contact.
    pub point: DVec2,
    /// The unit normal, which points out of the shape that was hit.
    pub normal: Vec2,
    /// The index of the segment that was hit, if the shape is a chain.
    pub segment: Option<u32>,
}

impl From<crate::query::CastHit> for CastHit {
    fn from(crate::query::CastHit { shape, distance, point, normal, triangle }: crate::query::CastHit) -> Self {
        Self {
            shape,
            distance,
            point: point.truncate(),
            normal: normal.truncate(),
            // A chain is a strip with two triangles for each segment.
            segment: triangle.map(|triangle| triangle / 2),
        }
    }
}

/// The 2D form of [`crate::Touch`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The body's own shape.
    pub own: ShapeInfo,
    /// The shape that it touches.
    pub other: ShapeInfo,
    /// A point at which they touch, in world space.
    pub point: DVec2,
    /// The unit normal, which points from `other` to `own`.
    pub normal: Vec2,
    /// The index of the segment that is touched, if one shape is a chain.
    pub segment: Option<u32>,
}

impl From<crate::world::Touch> for Touch {
    fn from(crate::world::Touch { own, other, point, normal, triangle }: crate::world::Touch) -> Self {
        let segment = triangle.map(|triangle| triangle / 2);
        Self { own, other, point: point.truncate(), normal: normal.truncate(), segment }
    }
}

/// The 2D form of [`crate::Queries`], from [`World::queries`](super::World::queries).
#[derive(Clone, Copy, Debug)]
pub struct Queries<'a>(pub(super) crate::query::Queries<'a>);

impl Queries<'_> {
    /// The nearest hit of a ray.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<Option<CastHit>> {
        Ok(self.0.cast_ray(ray, filter)?.map(Into::into))
    }

    /// A hit for each shape that a ray meets, nearest first.
    pub fn cast_ray_all(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<Vec<CastHit>> {
        Ok(self.0.cast_ray_all(ray, filter)?.into_iter().map(Into::into).collect())
    }

    /// Whether a ray meets anything.
    pub fn ray_hits_any(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<bool> {
        self.0.ray_hits_any(ray, filter)
    }

    /// The nearest hit of a geometry, turned by `angle`, whose origin moves along a ray.
    pub fn cast_shape(
        &self,
        geometry: GeometryId,
        angle: f32,
        ray: Ray,
        filter: QueryFilter<'_>,
    ) -> Result<Option<CastHit>> {
        Ok(self.0.cast_shape(geometry, Quat::from_rotation_z(angle), ray, filter)?.map(Into::into))
    }

    /// Does as [`cast_shape`](Self::cast_shape) with a geometry that has not been added to the world.
    pub fn cast_geometry(
        &self,
        geometry: &Geometry,
        angle: f32,
        ray: Ray,
        filter: QueryFilter<'_>,
    ) -> Result<Option<CastHit>> {
        let rotation = Quat::from_rotation_z(angle);
        Ok(self.0.cast_geometry(&geometry.clone().into(), rotation, ray, filter)?.map(Into::into))
    }

    /// Does as [`overlap_shape`](Self::overlap_shape) with a geometry that has not been added to the world.
    pub fn overlap_geometry(&self, geometry: &Geometry, pose: Pose, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.0.overlap_geometry(&geometry.clone().into(), pose.into(), filter)
    }

    /// The shapes that a geometry at this pose would touch.
    pub fn overlap_shape(&self, geometry: GeometryId, pose: Pose, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.0.overlap_shape(geometry, pose.into(), filter)
    }

    /// The shapes that a box at this pose, with these full edge lengths, would touch.
    pub fn overlap_box(&self, pose: Pose, size: impl Into<Vec2>, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        let size = size.into();
        self.0.overlap_box(pose.into(), size.extend(size.max_element()), filter)
    }

    /// The shapes that hold a point.
    pub fn overlap_point(&self, at: impl Into<DVec2>, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.0.overlap_point(point(at), filter)
    }

    /// The nearest shape within `reach`, and its nearest point.
    pub fn closest_point(
        &self,
        to: impl Into<DVec2>,
        reach: f32,
        filter: QueryFilter<'_>,
    ) -> Result<Option<(ShapeInfo, DVec2)>> {
        Ok(self.0.closest_point(point(to), reach, filter)?.map(|found| (found.shape, found.point.truncate())))
    }
}
