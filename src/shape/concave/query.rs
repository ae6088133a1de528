//! Distances and casts against a placed concave shape, for queries.
//!
//! Each query is a branch-and-bound search of the shape's tree for the triangle of least *cost*, which is a distance.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::ConcaveShape;
use super::tree::BRANCHING;
use crate::base::math::Pose;
use crate::shape::{Convex, Gap, Impact, Separation, SkinnedRay};

/// A node's box is widened by this fraction of its coordinates, and by this much more, to cover rounding.
const BOX_ROUNDING: f64 = 1e-6;

/// A concave shape at a pose in the world.
#[derive(Clone, Copy)]
pub struct PlacedConcave<'a> {
    pub concave: &'a ConcaveShape,
    pub pose: Pose,
    pub scale: Vec3,
}

/// A box in the concave shape's frame, after scaling.
#[derive(Clone, Copy)]
struct Bounds {
    lower: DVec3,
    upper: DVec3,
}

impl Bounds {
    /// Returns how far a ray goes before it enters the box widened by `padding`, or infinity.
    fn ray_entry(self, padding: DVec3, origin: DVec3, direction: DVec3) -> f64 {
        SkinnedRay::entry_into(direction, self.lower - padding - origin, self.upper + padding - origin)
    }
}

struct Triangle {
    number: u32,
    /// The corners are in the world's axes, count from the shape's origin, and run counter-clockwise from the front.
    corners: [DVec3; 3],
}

impl Triangle {
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize()
    }
}

impl PlacedConcave<'_> {
    fn rotation(&self) -> DQuat {
        self.pose.rotation.as_dquat().normalize()
    }

    fn placed_triangle(&self, number: u32, corners: [Vec3; 3]) -> Triangle {
        let scale = self.scale.as_dvec3();
        let mut corners = corners.map(|corner| self.rotation() * (corner.as_dvec3() * scale));
        // A scale that mirrors the shape reverses the winding.
        if scale.element_product() < 0.0 {
            corners.reverse();
        }
        Triangle { number, corners }
    }

    fn scaled_bounds(&self, height: u32, index: u32) -> Bounds {
        let (lower, upper) = self.concave.node_bounds(height, index);
        let a = lower.as_dvec3() * self.scale.as_dvec3();
        let b = upper.as_dvec3() * self.scale.as_dvec3();
        let rounding = BOX_ROUNDING * (1.0 + a.abs().max(b.abs()));
        Bounds { lower: a.min(b) - rounding, upper: a.max(b) + rounding }
    }

    /// Visits the triangles under a node, cheapest child first, and skips each node that would cost over `max_cost`.
    /// `lower_bound` gives the least cost of anything in a box. `visit` may return a new `max_cost`.
    fn search(
        &self,
        height: u32,
        index: u32,
        max_cost: &mut f64,
        lower_bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(Triangle) -> Option<f64>,
    ) {
        if height == 0 {
            for (number, corners) in self.concave.triangles_in(index) {
                if let Some(cost) = visit(self.placed_triangle(number, corners)) {
                    *max_cost = cost.min(*max_cost);
                }
            }
            return;
        }
        let mut children = [(f64::INFINITY, 0); BRANCHING as usize];
        for (entry, child) in children.iter_mut().zip(self.concave.children(height, index)) {
            *entry = (lower_bound(self.scaled_bounds(height - 1, child)), child);
        }
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, child) in children {
            if cost <= *max_cost {
                self.search(height - 1, child, max_cost, lower_bound, visit);
            }
        }
    }

    /// Returns the answer of the cheapest triangle within `reach`. `measure` gives a triangle's cost and its answer.
    /// Among triangles of one cost the lowest number wins.
    fn nearest<T>(
        &self,
        reach: f64,
        lower_bound: impl Fn(Bounds) -> f64,
        measure: impl Fn(&Triangle) -> Option<(f64, T)>,
    ) -> Option<T> {
        let mut best_rank = (reach, u32::MAX);
        let mut best = None;
        let mut visit = |triangle: Triangle| {
            let (cost, answer) = measure(&triangle).filter(|&(cost, _)| (cost, triangle.number) < best_rank)?;
            best_rank = (cost, triangle.number);
            best = Some(answer);
            // A box's bound is never negative, so a negative `max_cost` would skip boxes that hold deeper overlaps.
            Some(cost.max(0.0))
        };
        let mut max_cost = reach;
        self.search(self.concave.root_height, 0, &mut max_cost, &lower_bound, &mut visit);
        best
    }

    /// Returns the centre and the half size of a box around a convex shape, in the concave shape's frame.
    fn box_around(&self, convex: &Convex) -> (DVec3, DVec3) {
        let inverse = self.rotation().inverse();
        let axes = DMat3::from_quat(inverse * convex.pose.rotation.as_dquat());
        let center = inverse * (convex.pose.position - self.pose.position);
        let half_size = axes.abs() * convex.extent.as_dvec3() + f64::from(convex.radius);
        (center, half_size)
    }

    fn convex_of(&self, triangle: &Triangle) -> Convex {
        Convex::triangle(self.pose.position, triangle.corners, triangle.number)
    }

    /// Whether a convex shape's centre is on a solid side of a triangle.
    fn is_in_front(&self, triangle: &Triangle, convex: &Convex) -> bool {
        let offset = convex.pose.position - self.pose.position - triangle.corners[0];
        self.concave.is_two_sided() || triangle.normal().dot(offset) >= 0.0
    }

    pub fn cast_ray(&self, ray: SkinnedRay) -> Option<Impact> {
        let origin = ray.origin - self.pose.position;
        let inverse = self.rotation().inverse();
        let local_origin = inverse * origin;
        let local_direction = inverse * ray.direction;
        let skin = DVec3::splat(ray.skin.length());
        let measure = |triangle: &Triangle| {
            let corners = triangle.corners.map(|corner| corner - origin);
            let impact = ray.cast_at_triangle(corners, self.concave.is_two_sided(), triangle.number)?;
            Some((impact.distance, impact))
        };
        self.nearest(ray.reach, |bounds| bounds.ray_entry(skin, local_origin, local_direction), measure)
    }

    /// Casts a convex shape. It passes through a one-sided triangle that its centre is behind, as it would in a tick.
    pub fn cast(&self, moving: &Convex, direction: DVec3, reach: f64) -> Option<Impact> {
        self.cast_with(moving, direction, reach, |triangle| triangle.cast(moving, direction, reach))
    }

    /// Casts as [`cast`](Self::cast) does, with the caller's own cast against each triangle.
    pub fn cast_with(
        &self,
        moving: &Convex,
        direction: DVec3,
        reach: f64,
        cast: impl Fn(&Convex) -> Option<Impact>,
    ) -> Option<Impact> {
        let (center, half_size) = self.box_around(moving);
        let local_direction = self.rotation().inverse() * direction;
        let measure = |triangle: &Triangle| {
            if !self.is_in_front(triangle, moving) {
                return None;
            }
            let impact = cast(&self.convex_of(triangle))?;
            Some((impact.distance, impact))
        };
        self.nearest(reach, |bounds| bounds.ray_entry(half_size, center, local_direction), measure)
    }

    /// Returns the gap to `probe` from the nearest triangle within `reach`, whichever side of it the probe is on.
    pub fn gap_to(&self, probe: &Convex, reach: f64) -> Option<Gap> {
        self.least_gap(probe, reach, |_| true)
    }

    /// Returns the gap to `probe` from the triangle that it is deepest in, among those that would push it out.
    pub fn gap_to_front(&self, probe: &Convex) -> Option<Gap> {
        self.least_gap(probe, 0.0, |triangle| self.is_in_front(triangle, probe))
    }

    /// Returns the separation of `probe` from each surface within `reach` that would push it out, with the number of
    /// the deepest triangle there. The deepest surface comes first.
    ///
    /// A triangle that does not rise above the plane of a deeper one's contact counts as the same surface. So the inner
    /// edges of a floor give no normals of their own, and a wall beside it does.
    pub fn separations(&self, probe: &Convex, reach: f64) -> Vec<(u32, Separation)> {
        let mut near = Vec::new();
        let mut visit = |triangle: Triangle| {
            let normal = triangle.normal();
            let height = normal.dot(probe.pose.position - self.pose.position - triangle.corners[0]);
            if self.is_in_front(&triangle, probe)
                && let Some(found) = self.convex_of(&triangle).separation(probe, reach, Some(normal * height.signum()))
            {
                near.push((triangle, found));
            }
            None
        };
        let mut max_cost = reach;
        self.search(self.concave.root_height, 0, &mut max_cost, &self.box_distance(probe), &mut visit);
        near.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.number.cmp(&b.0.number)));

        let mut surfaces: Vec<(u32, Separation)> = Vec::new();
        for (triangle, separation) in near {
            let hides = |deeper: &Separation| {
                let height_of = |corner: DVec3| deeper.normal.dot(self.pose.position + corner - deeper.point);
                triangle.corners.iter().all(|&corner| height_of(corner) <= reach)
            };
            if !surfaces.iter().any(|(_, deeper)| hides(deeper)) {
                surfaces.push((triangle.number, separation));
            }
        }
        surfaces
    }

    /// Returns a lower bound on the distance from `probe` to anything in a box.
    fn box_distance(&self, probe: &Convex) -> impl Fn(Bounds) -> f64 {
        let (center, half_size) = self.box_around(probe);
        move |bounds| ((bounds.lower - center).max(center - bounds.upper) - half_size).max(DVec3::ZERO).length()
    }

    fn least_gap(&self, probe: &Convex, reach: f64, is_wanted: impl Fn(&Triangle) -> bool) -> Option<Gap> {
        let measure = |triangle: &Triangle| {
            if !is_wanted(triangle) {
                return None;
            }
            let gap = self.convex_of(triangle).gap_to(probe, DVec3::ZERO);
            let cost = if gap.normal.is_some() { gap.distance } else { gap.distance.min(0.0) };
            Some((cost, gap))
        };
        self.nearest(reach, self.box_distance(probe), measure)
    }
}
