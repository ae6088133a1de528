//! Rays, casts and overlaps that answer at once.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use talus_physics::{CastHit, Pose, Queries, QueryFilter, Ray, Result, ShapeInfo};

use crate::talus_world::entity_of;
use crate::{Collider, TalusWorld};

/// Asks about the colliders as the last tick that has come back left them. It never waits, and it does not see
/// [`GpuOnly`](crate::GpuOnly) bodies or crowds: `TalusWorld::cast_rays` does, a few ticks later.
///
/// An argument that makes no sense is logged, and finds nothing.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    physics: Res<'w, TalusWorld>,
}

/// Which colliders a [`SpatialQuery`] sees. The default is all but sensors.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpatialQueryFilter {
    mask: u32,
    excluded: Vec<Entity>,
    sees_sensors: bool,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, excluded: Vec::new(), sees_sensors: false }
    }
}

impl SpatialQueryFilter {
    /// Sees only the colliders whose [memberships](crate::CollisionLayers) share a bit with the mask.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Leaves out these colliders, and all those of these bodies.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self
    }

    /// Sees sensors too.
    pub fn with_sensors(self) -> Self {
        Self { sees_sensors: true, ..self }
    }
}

/// Where a ray or a moving shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialHit {
    /// The collider.
    pub entity: Entity,
    /// Its body.
    pub body: Entity,
    /// How far along the ray the hit is, in m.
    pub distance: f32,
    /// The point on the collider.
    pub point: Vec3,
    /// The collider's outward unit normal there.
    pub normal: Vec3,
}

impl SpatialHit {
    fn new(CastHit { shape, distance, point, normal, .. }: CastHit) -> Self {
        let (entity, body) = (entity_of(shape.user_data), entity_of(shape.body.user_data));
        Self { entity, body, distance, point: point.as_vec3(), normal }
    }
}

fn ray_of(ray: Ray3d, max_distance: f32) -> Ray {
    Ray::new(ray.origin, *ray.direction, max_distance)
}

/// The colliders of some shapes, each once.
fn colliders_of(shapes: Vec<ShapeInfo>) -> Vec<Entity> {
    let mut entities: Vec<_> = shapes.into_iter().map(|shape| entity_of(shape.user_data)).collect();
    entities.sort_unstable();
    entities.dedup();
    entities
}

impl SpatialQuery<'_> {
    fn ask<T: Default>(
        &self,
        filter: &SpatialQueryFilter,
        question: impl FnOnce(Queries<'_>, QueryFilter<'_>) -> Result<T>,
    ) -> T {
        let is_included = |shape: ShapeInfo| {
            [shape.user_data, shape.body.user_data].iter().all(|&bits| !filter.excluded.contains(&entity_of(bits)))
        };
        let filter = QueryFilter::default().mask(filter.mask).sensors(filter.sees_sensors).matching(&is_included);
        question(self.physics.queries(), filter)
            .inspect_err(|error| error!("Talus refuses a query: {error}"))
            .unwrap_or_default()
    }

    /// The nearest hit of a ray.
    pub fn cast_ray(&self, ray: Ray3d, max_distance: f32, filter: &SpatialQueryFilter) -> Option<SpatialHit> {
        self.ask(filter, |queries, filter| queries.cast_ray(ray_of(ray, max_distance), filter)).map(SpatialHit::new)
    }

    /// Every hit of a ray, nearest first.
    pub fn ray_hits(&self, ray: Ray3d, max_distance: f32, filter: &SpatialQueryFilter) -> Vec<SpatialHit> {
        let hits = self.ask(filter, |queries, filter| queries.cast_ray_all(ray_of(ray, max_distance), filter));
        hits.into_iter().map(SpatialHit::new).collect()
    }

    /// The nearest hit of a shape whose origin moves along a ray. All its parts have to be convex.
    pub fn cast_shape(
        &self,
        shape: &Collider,
        rotation: Quat,
        ray: Ray3d,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SpatialHit> {
        let hits = self.ask(filter, |queries, filter| {
            let cast = |part| queries.cast_geometry(part, rotation, ray_of(ray, max_distance), filter);
            shape.geometries().iter().map(cast).collect::<Result<Vec<_>>>()
        });
        hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance)).map(SpatialHit::new)
    }

    /// The colliders that a shape would touch. All its parts have to be convex.
    pub fn shape_intersections(
        &self,
        shape: &Collider,
        position: Vec3,
        rotation: Quat,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        let shapes = self.ask(filter, |queries, filter| {
            let overlap = |part| queries.overlap_geometry(part, Pose::new(position, rotation), filter);
            shape.geometries().iter().map(overlap).collect::<Result<Vec<_>>>()
        });
        colliders_of(shapes.concat())
    }

    /// The colliders that hold a point.
    pub fn point_intersections(&self, point: Vec3, filter: &SpatialQueryFilter) -> Vec<Entity> {
        colliders_of(self.ask(filter, |queries, filter| queries.overlap_point(point, filter)))
    }

    /// The collider that is nearest to a point, and its nearest point.
    pub fn project_point(&self, point: Vec3, max_distance: f32, filter: &SpatialQueryFilter) -> Option<(Entity, Vec3)> {
        let closest = self.ask(filter, |queries, filter| queries.closest_point(point, max_distance, filter))?;
        Some((entity_of(closest.shape.user_data), closest.point.as_vec3()))
    }
}
