use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::BvhNode;
use parry3d::query::RayCast;

use super::solid::Solid;
use super::{CastHit, QueryFilter, Ray};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::GeometryId;
use crate::base::math::Pose;
use crate::model::event::ShapeInfo;
use crate::model::{Model, QueryTree, bounds_of};
use crate::schema::RAY_SKIN_PARTS;
use crate::shape::{Convex, CookedShape, Geometry, Impact, SkinnedRay};

/// A ray hits a shape if it enters a thin skin round it, which allows for rounding. This is the skin's thickness as a
/// fraction of the lengths that place the shape.
const RAY_SKIN: f32 = 1.0 / RAY_SKIN_PARTS as f32;

/// Queries on the mirror, from [`World::queries`](crate::World::queries). They never wait for the GPU,
/// and any number of threads can make them at once.
///
/// They see the world as of [`tick`](Self::tick), with every edit made since. They do not see bodies that are
/// disabled or not mirrored. A mesh or height field has no inside, and casts pass through the back of a one-sided one.
/// Lists come in the order of the shapes' indices, unless they are by distance.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// let ball = world.add_geometry(Geometry::sphere(1.0))?;
/// let id = world.add_body(Body::dynamic().at([5.0, 0.0, 0.0]).with(Shape::new(ball)))?;
/// let hit = world.queries().cast_ray(Ray::new([0.0; 3], [1.0, 0.0, 0.0], 100.0), QueryFilter::default())?;
/// assert_eq!(hit.map(|hit| (hit.shape.body.id, hit.distance)), Some((id, 4.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Queries<'a> {
    pub(super) model: &'a Model,
    pub(super) index: &'a QueryTree,
    tick: u64,
    /// Shapes within this distance count as overlapping, since the simulation would have them touch.
    touch: f32,
}

/// The answer of [`Queries::closest_point`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The nearest shape.
    pub shape: ShapeInfo,
    /// The shape's nearest point, or the query's own point if that is inside the shape.
    pub point: DVec3,
    /// The distance between the query's point and `point`.
    pub distance: f32,
}

fn tree_ray(origin: DVec3, direction: Vec3) -> parry3d::query::Ray {
    parry3d::query::Ray::new(origin.as_vec3().to_array().into(), direction.to_array().into())
}

fn unit(ray: Ray) -> DVec3 {
    ray.direction.as_dvec3().normalize()
}

impl<'a> Queries<'a> {
    pub(crate) fn new(model: &'a Model, tick: u64, touch: f32) -> Self {
        Self { model, index: model.query_tree(), tick, touch }
    }

    /// The finished tick that every answer describes.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub(super) fn solid(&self, slot: u32, filter: &QueryFilter<'_>) -> Option<Solid<'a>> {
        let entry = self.index.entries()[slot as usize].as_ref()?;
        match filter.allows(self.model, slot, entry) {
            true if entry.is_concave => self.model.placed_concave(slot).map(Solid::Concave),
            true => Some(Solid::Convex(&entry.convex)),
            false => None,
        }
    }

    pub(crate) fn placed(&self, geometry: GeometryId, pose: Pose) -> Result<Convex> {
        self.convex(&self.model.geometries()[self.model.geometries().slot_of(geometry)?].cooked, pose)
    }

    fn convex(&self, cooked: &CookedShape, pose: Pose) -> Result<Convex> {
        if cooked.concave.is_some() {
            return Err(Error::NotConvex { role: "the shape of a query" });
        }
        Ok(Convex::new(cooked, self.checked(pose)?))
    }

    fn checked(&self, pose: Pose) -> Result<Pose> {
        Ok(Pose::new(self.model.cells().check("position", pose.position)?, check::rotation(pose.rotation)?))
    }

    fn hit(&self, slot: u32, Impact { distance, point, normal, triangle }: Impact) -> CastHit {
        let shape = self.model.triangle_in(slot, self.model.next_tick(), triangle);
        CastHit { shape, distance: distance as f32, point, normal: normal.as_vec3(), triangle }
    }

    /// Finds the nearest shape within `reach`. A tie goes to the lowest slot, so that the tree's history decides
    /// nothing. `bound` gives a lower bound on the distance to anything under a node, and `measure` the distance to a
    /// shape.
    fn nearest<T>(
        &self,
        reach: f32,
        filter: &QueryFilter<'_>,
        bound: impl Fn(&BvhNode, f32) -> f32,
        measure: impl Fn(u32, Solid<'_>) -> Option<(f64, T)>,
    ) -> Result<Option<(u32, T)>> {
        filter.check(self.model)?;
        let best = std::cell::RefCell::new(None::<(f64, u32, T)>);
        // The tree is given slightly more than each distance, so that it does not prune the shapes that tie with it.
        let loosely = |cost: f32| (cost * 1.000_01).next_up();
        self.index.bvh().find_best(loosely(reach), bound, |slot, _| {
            let (cost, found) = measure(slot, self.solid(slot, filter)?)?;
            let mut best = best.borrow_mut();
            if best.as_ref().is_none_or(|&(least, lowest, _)| (cost, slot) < (least, lowest)) {
                *best = Some((cost, slot, found));
            }
            Some(loosely(cost as f32))
        });
        Ok(best.into_inner().map(|(_, slot, found)| (slot, found)))
    }

    /// How far the GPU's rounding can move a shape's surface along each axis. `skin_of` in
    /// shaders/geometry/ray_shape.wgsl computes the same, and explains each term.
    fn skin(&self, slot: u32, origin: DVec3) -> Vec3 {
        let record = &self.model.shapes()[slot];
        let (shape, body) = (&record.shape, self.model.mirrored(record.body).pose);
        let (cooked, (center, extent)) = (self.model.cooked_of(shape), self.model.box_of(shape));
        let concave_origin = if cooked.concave.is_some() { shape.position.abs() } else { Vec3::ZERO };
        let lever =
            (body.position - origin).as_vec3().abs() + center.abs().max(concave_origin) + extent + cooked.radius;
        let turn = body.rotation.xyz().abs() + (shape.rotation * cooked.rotation).xyz().abs();
        let is_turned = (turn.yzx() + turn.zxy()).cmpgt(Vec3::ZERO);
        let spread = Vec3::select(is_turned, lever, Vec3::ZERO).length();
        RAY_SKIN * (Vec3::select(is_turned, Vec3::splat(spread), lever) + 0.25 * self.model.cells().size())
    }

    fn cast_at(&self, ray: Ray, slot: u32, solid: Solid<'_>) -> Option<Impact> {
        let skin = self.skin(slot, ray.origin).as_dvec3();
        solid.cast_ray(SkinnedRay { origin: ray.origin, direction: unit(ray), reach: ray.reach.into(), skin })
    }

    /// How far a ray goes before it can meet the skin of anything under a node, or `f32::MAX` if it never does.
    fn ray_bound(&self, ray: Ray) -> impl Fn(&BvhNode) -> f32 + use<> {
        let origin = ray.origin.as_vec3();
        let inverse = ray.direction.map(|part| if part.abs() < 1e-12 { 1e12 } else { part.recip() });
        let least_padding = RAY_SKIN * self.model.cells().size() + f32::EPSILON * origin.abs();
        move |node| {
            let lower = Vec3::from(node.mins().to_array()) - origin;
            let upper = Vec3::from(node.maxs().to_array()) - origin;
            let padding = least_padding + 2.0 * RAY_SKIN * lower.abs().max(upper.abs()).element_sum();
            let (near, far) = ((lower - padding) * inverse, (upper + padding) * inverse);
            let enters = near.min(far).max_element().max(0.0);
            if enters <= near.max(far).min_element() { enters } else { f32::MAX }
        }
    }

    /// The nearest hit of a ray.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<Option<CastHit>> {
        let ray = ray.checked(self.model.cells())?;
        let bound = self.ray_bound(ray);
        let measure = |slot, solid: Solid<'_>| self.cast_at(ray, slot, solid).map(|impact| (impact.distance, impact));
        let found = self.nearest(ray.reach, &filter, |node, _| bound(node), measure)?;
        Ok(found.map(|(slot, impact)| self.hit(slot, impact)))
    }

    fn ray_hits(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<impl Iterator<Item = CastHit>> {
        let ray = ray.checked(self.model.cells())?;
        filter.check(self.model)?;
        let bound = self.ray_bound(ray);
        let slots = self.index.bvh().leaves(move |node| bound(node) <= ray.reach);
        Ok(slots.filter_map(move |slot| Some(self.hit(slot, self.cast_at(ray, slot, self.solid(slot, &filter)?)?))))
    }

    /// A hit for each shape that a ray meets, nearest first.
    pub fn cast_ray_all(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<Vec<CastHit>> {
        let mut hits: Vec<_> = self.ray_hits(ray, filter)?.collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.shape.id.cmp(&b.shape.id)));
        Ok(hits)
    }

    /// Whether a ray meets anything, which is quicker to find than what it meets first.
    pub fn ray_hits_any(&self, ray: Ray, filter: QueryFilter<'_>) -> Result<bool> {
        Ok(self.ray_hits(ray, filter)?.next().is_some())
    }

    /// The nearest hit of a geometry, turned by `rotation`, whose origin moves along a ray.
    pub fn cast_shape(
        &self,
        geometry: GeometryId,
        rotation: Quat,
        ray: Ray,
        filter: QueryFilter<'_>,
    ) -> Result<Option<CastHit>> {
        let ray = ray.checked(self.model.cells())?;
        self.cast(&self.placed(geometry, Pose::new(ray.origin, rotation))?, ray, filter)
    }

    /// Does as [`cast_shape`](Self::cast_shape) with a geometry that has not been added to the world.
    pub fn cast_geometry(
        &self,
        geometry: &Geometry,
        rotation: Quat,
        ray: Ray,
        filter: QueryFilter<'_>,
    ) -> Result<Option<CastHit>> {
        let ray = ray.checked(self.model.cells())?;
        let cooked = geometry.cook_in(self.model.cells().plane)?;
        self.cast(&self.convex(&cooked, Pose::new(ray.origin, rotation))?, ray, filter)
    }

    fn cast(&self, moving: &Convex, ray: Ray, filter: QueryFilter<'_>) -> Result<Option<CastHit>> {
        let (half, line) = (bounds_of(moving, 0.0).half_extents(), tree_ray(moving.pose.position, ray.direction));
        let bound = |node: &BvhNode, reach| {
            Aabb::new(node.mins() - half, node.maxs() + half).cast_local_ray(&line, reach, true).unwrap_or(f32::MAX)
        };
        let measure = |_, solid: Solid<'_>| {
            solid.cast(moving, unit(ray), ray.reach.into()).map(|impact| (impact.distance, impact))
        };
        Ok(self.nearest(ray.reach, &filter, bound, measure)?.map(|(slot, impact)| self.hit(slot, impact)))
    }

    fn overlap(&self, probe: &Convex, tolerance: f32, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        filter.check(self.model)?;
        let bounds = bounds_of(probe, tolerance);
        let touches = |solid: Solid<'_>| solid.gap_to(probe, tolerance.into()).is_some();
        let near = self.index.bvh().leaves(|node| node.aabb().intersects(&bounds));
        let mut slots: Vec<_> = near.filter(|&slot| self.solid(slot, &filter).is_some_and(touches)).collect();
        slots.sort_unstable();
        Ok(slots.into_iter().map(|slot| self.model.shape_info(slot)).collect())
    }

    /// The shapes that a geometry at this pose would be in contact with, or inside, or around.
    pub fn overlap_shape(&self, geometry: GeometryId, pose: Pose, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.overlap(&self.placed(geometry, pose)?, self.touch, filter)
    }

    /// Does as [`overlap_shape`](Self::overlap_shape) with a geometry that has not been added to the world.
    pub fn overlap_geometry(&self, geometry: &Geometry, pose: Pose, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.overlap(&self.convex(&geometry.cook_in(self.model.cells().plane)?, pose)?, self.touch, filter)
    }

    /// The shapes that a box at this pose, with these full edge lengths, would be in contact with, or inside, or
    /// around.
    pub fn overlap_box(&self, pose: Pose, size: impl Into<Vec3>, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        let size = size.into();
        for edge in size.to_array() {
            check::size("size", edge)?;
        }
        self.overlap(&Convex::cuboid(self.checked(pose)?, 0.5 * size), self.touch, filter)
    }

    /// The shapes that hold a point.
    pub fn overlap_point(&self, point: impl Into<DVec3>, filter: QueryFilter<'_>) -> Result<Vec<ShapeInfo>> {
        self.overlap(&Convex::point(self.model.cells().check("point", point.into())?), 0.0, filter)
    }

    /// The nearest point of any shape within `reach`, which may be infinite.
    pub fn closest_point(
        &self,
        point: impl Into<DVec3>,
        reach: f32,
        filter: QueryFilter<'_>,
    ) -> Result<Option<ClosestPoint>> {
        let Ray { origin, reach, .. } = Ray::new(point, Vec3::X, reach).checked(self.model.cells())?;
        let probe = Convex::point(origin);
        let around = bounds_of(&probe, 0.0);
        let bound = |node: &BvhNode, _| {
            (node.mins() - around.maxs).max(around.mins - node.maxs()).max(Default::default()).length()
        };
        let measure = |_, solid: Solid<'_>| {
            let gap = solid.gap_to(&probe, reach.into())?;
            let nearest =
                if gap.normal.is_some() && gap.distance > 0.0 { (gap.distance, gap.point) } else { (0.0, origin) };
            Some((nearest.0, nearest))
        };
        let found = self.nearest(reach, &filter, bound, measure)?;
        Ok(found.map(|(slot, (distance, point))| ClosestPoint {
            shape: self.model.shape_info(slot),
            point,
            distance: distance as f32,
        }))
    }
}

impl std::fmt::Debug for Queries<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Queries").field("tick", &self.tick).finish_non_exhaustive()
    }
}
