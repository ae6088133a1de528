//! Distances and casts against a placed level, for queries.

use glam::{DQuat, DVec3, Vec3};

use super::ConcaveShape;
use crate::base::math::Pose;
use crate::shape::{Convex, Gap, Impact, SkinnedRay};

#[derive(Clone, Copy)]
pub struct PlacedConcave<'a> {
    pub concave: &'a ConcaveShape,
    pub pose: Pose,
    pub scale: Vec3,
}

/// In the level's frame, scaled.
type Bounds = (DVec3, DVec3);

/// In the world's axes, from the level's origin, and counter-clockwise from its front.
struct Triangle {
    number: u32,
    corners: [DVec3; 3],
}

impl Triangle {
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize()
    }
}

/// Where a ray enters a box.
fn entry((lower, upper): Bounds, from: DVec3, along: DVec3) -> f64 {
    SkinnedRay::entry_into(along, lower - from, upper - from)
}

impl PlacedConcave<'_> {
    fn rotation(&self) -> DQuat {
        self.pose.rotation.as_dquat().normalize()
    }

    /// Goes down the tree nearest child first. `bound` is the least cost in a box, and `visit` returns the
    /// cost beyond which nothing is of interest any more.
    fn search(
        &self,
        (tier, index): (u32, u32),
        reach: &mut f64,
        bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(Triangle) -> Option<f64>,
    ) {
        let scale = self.scale.as_dvec3();
        if tier == 0 {
            for (number, corners) in self.concave.triangles_in(index) {
                let mut corners = corners.map(|corner| self.rotation() * (corner.as_dvec3() * scale));
                if scale.element_product() < 0.0 {
                    corners.reverse();
                }
                *reach = visit(Triangle { number, corners }).map_or(*reach, |cost| cost.min(*reach));
            }
            return;
        }
        let mut children = [(f64::INFINITY, 0); 4];
        for (place, child) in children.iter_mut().zip(self.concave.children(tier, index)) {
            let (a, b) = self.concave.node_bounds(tier - 1, child);
            let (a, b) = (a.as_dvec3() * scale, b.as_dvec3() * scale);
            let rounding = 1e-6 * (1.0 + a.abs().max(b.abs()));
            *place = (bound((a.min(b) - rounding, a.max(b) + rounding)), child);
        }
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, child) in children {
            if cost <= *reach {
                self.search((tier - 1, child), reach, bound, visit);
            }
        }
    }

    /// The triangle of least cost within `reach`.
    fn nearest<T>(
        &self,
        mut reach: f64,
        bound: impl Fn(Bounds) -> f64,
        measure: impl Fn(&Triangle) -> Option<(f64, T)>,
    ) -> Option<T> {
        let mut best = ((reach, u32::MAX), None);
        self.search((self.concave.height, 0), &mut reach, &bound, &mut |triangle| {
            let (cost, found) = measure(&triangle).filter(|&(cost, _)| (cost, triangle.number) < best.0)?;
            best = ((cost, triangle.number), Some(found));
            Some(cost.max(0.0))
        });
        best.1
    }

    /// The centre and half size of a box around a convex, in the level's frame.
    fn around(&self, convex: &Convex) -> Bounds {
        let inverse = self.rotation().inverse();
        let turn = glam::DMat3::from_quat(inverse * convex.pose.rotation.as_dquat());
        (
            inverse * (convex.pose.position - self.pose.position),
            turn.abs() * convex.extent.as_dvec3() + f64::from(convex.radius),
        )
    }

    fn solid(&self, triangle: &Triangle) -> Convex {
        Convex::triangle(self.pose.position, triangle.corners, triangle.number)
    }

    pub fn cast_ray(&self, ray: SkinnedRay) -> Option<Impact> {
        let (from, inverse) = (ray.origin - self.pose.position, self.rotation().inverse());
        let (own_from, own_direction, skin) = (inverse * from, inverse * ray.direction, ray.skin.length());
        let measure = |triangle: &Triangle| {
            let corners = triangle.corners.map(|corner| corner - from);
            let impact = ray.cast_at_triangle(corners, self.concave.is_two_sided(), triangle.number)?;
            Some((impact.distance, impact))
        };
        self.nearest(ray.reach, |(lower, upper)| entry((lower - skin, upper + skin), own_from, own_direction), measure)
    }

    /// A shape passes a one-sided triangle that its centre is behind, as it would in the step.
    pub fn cast(&self, moving: &Convex, direction: DVec3, reach: f64) -> Option<Impact> {
        self.cast_with(moving, direction, reach, |triangle| triangle.cast(moving, direction, reach))
    }

    /// With the caller's own cast against each triangle.
    pub fn cast_with(
        &self,
        moving: &Convex,
        direction: DVec3,
        reach: f64,
        cast: impl Fn(&Convex) -> Option<Impact>,
    ) -> Option<Impact> {
        let ((center, half), along) = (self.around(moving), self.rotation().inverse() * direction);
        let measure = |triangle: &Triangle| {
            let impact = self.faces(triangle, moving).then(|| cast(&self.solid(triangle)))??;
            Some((impact.distance, impact))
        };
        self.nearest(reach, |(lower, upper)| entry((lower - half, upper + half), center, along), measure)
    }

    fn faces(&self, triangle: &Triangle, convex: &Convex) -> bool {
        let offset = convex.pose.position - self.pose.position - triangle.corners[0];
        self.concave.is_two_sided() || triangle.normal().dot(offset) >= 0.0
    }

    fn distance_bound(&self, probe: &Convex) -> impl Fn(Bounds) -> f64 {
        let (center, half) = self.around(probe);
        move |(lower, upper)| ((lower - center).max(center - upper) - half).max(DVec3::ZERO).length()
    }

    /// From the nearest triangle within `reach`, on either side.
    pub fn gap_to(&self, probe: &Convex, reach: f64) -> Option<Gap> {
        self.least_gap(probe, reach, |_| true)
    }

    /// From the triangle that it is deepest in, of those that would push it out.
    pub fn gap_to_front(&self, probe: &Convex) -> Option<Gap> {
        self.least_gap(probe, 0.0, |triangle| self.faces(triangle, probe))
    }

    fn least_gap(&self, probe: &Convex, reach: f64, counts: impl Fn(&Triangle) -> bool) -> Option<Gap> {
        let measure = |triangle: &Triangle| {
            let gap = counts(triangle).then(|| self.solid(triangle).gap_to(probe, DVec3::ZERO))?;
            Some((if gap.normal.is_some() { gap.distance } else { gap.distance.min(0.0) }, gap))
        };
        self.nearest(reach, self.distance_bound(probe), measure)
    }
}
