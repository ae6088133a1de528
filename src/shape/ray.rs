//! Casts a ray at a convex shape or at a triangle.
//!
//! A ray along a face, an edge or a seam lies on either side of it by rounding alone. So a shape has a skin as thick as
//! the GPU's rounding can be, and a ray that enters the skin hits. The distance is still that to the true surface,
//! where the ray crosses it. shaders/geometry/ray.wgsl does the same, step for step, so that the two agree.

use glam::{DMat3, DVec2, DVec3};

use super::{Convex, Impact, Polytope};
use crate::schema::{RAY_GRAZING_PARTS, RAY_ROUNDS, RAY_TANGENT_PARTS, ShapeKind};

/// A ray runs along a plane if its slope to the plane is under this.
const GRAZING: f64 = 1.0 / RAY_GRAZING_PARTS as f64;
/// A ray is a tangent of a curved surface if its slope to the surface is under this.
const TANGENT: f64 = 1.0 / RAY_TANGENT_PARTS as f64;
/// A smaller slope between a ray and a surface is replaced by this one, so that it can be divided by.
const MIN_SLOPE: f64 = 1e-12;
/// This stands for the reciprocal of a direction's component that is under [`MIN_DIRECTION`].
const MAX_RECIPROCAL: f64 = 1e30;
const MIN_DIRECTION: f64 = 1e-30;

/// A ray as it is cast at one shape.
#[derive(Clone, Copy)]
pub struct SkinnedRay {
    pub origin: DVec3,
    /// The direction has the length 1.
    pub direction: DVec3,
    pub reach: f64,
    /// The thickness of the shape's skin along each of the world's axes.
    pub skin: DVec3,
}

/// A distance along the ray, and the surface normal there.
#[derive(Clone, Copy)]
struct Crossing {
    distance: f64,
    normal: DVec3,
}

/// The part of a ray that lies behind some planes.
struct Span {
    ray: SkinnedRay,
    /// The distances at which the ray enters and leaves the planes' skins. The span is empty if `start > end`.
    start: f64,
    end: f64,
    /// Where the ray crosses the last plane that it enters.
    entry: Crossing,
}

impl Span {
    fn whole(ray: SkinnedRay) -> Self {
        Self { ray, start: 0.0, end: f64::INFINITY, entry: ray.starting_inside() }
    }

    /// Cuts off what lies in front of a plane's skin. `depth` is how far behind the plane the ray starts.
    fn clip(&mut self, normal: DVec3, depth: f64) {
        let slope = normal.dot(self.ray.direction);
        let slope = if slope.abs() < MIN_SLOPE { MIN_SLOPE } else { slope };
        let to_skin = (depth + self.ray.skin_along(normal)) / slope;
        if slope > 0.0 {
            self.end = self.end.min(to_skin);
            return;
        }
        self.start = self.start.max(to_skin);
        // A grazing ray may cross the true plane far away, so it counts as crossing where it enters the skin.
        let distance = if slope < -GRAZING { depth / slope } else { to_skin };
        if to_skin > 0.0 && distance > self.entry.distance {
            self.entry = Crossing { distance, normal };
        }
    }

    fn crossing(&self) -> Option<Crossing> {
        (self.start <= self.end).then_some(Crossing { distance: self.entry.distance.min(self.end), ..self.entry })
    }
}

impl SkinnedRay {
    fn skin_along(&self, normal: DVec3) -> f64 {
        normal.abs().dot(self.skin)
    }

    /// Returns the crossing of a ray that starts inside a shape.
    fn starting_inside(&self) -> Crossing {
        Crossing { distance: 0.0, normal: -self.direction }
    }

    fn impact(&self, Crossing { distance, normal }: Crossing, triangle: Option<u32>) -> Option<Impact> {
        let point = self.origin + self.direction * distance;
        (distance <= self.reach).then_some(Impact { distance, point, normal, triangle })
    }

    /// Returns how far a ray goes before it enters a box, or infinity. The corners are relative to the ray's origin.
    pub fn entry_into(direction: DVec3, lower: DVec3, upper: DVec3) -> f64 {
        let inverse = direction.map(|part| if part.abs() < MIN_DIRECTION { MAX_RECIPROCAL } else { part.recip() });
        let to_lower = lower * inverse;
        let to_upper = upper * inverse;
        let entry = to_lower.min(to_upper).max_element().max(0.0);
        let exit = to_lower.max(to_upper).min_element();
        if entry <= exit { entry } else { f64::INFINITY }
    }

    pub fn cast_at(&self, convex: &Convex) -> Option<Impact> {
        let center = convex.pose.position - self.origin;
        let axes = DMat3::from_quat(convex.pose.rotation.as_dquat().normalize());
        let crossing = match convex.hull.as_deref() {
            _ if convex.kind == ShapeKind::Sphere => self.to_sphere(center, convex.radius.into()),
            Some(hull) if convex.kind == ShapeKind::Revolved => self.to_revolved(hull, center, axes),
            _ if convex.radius > 0.0 => self.to_curved(Span::whole(*self), |point| {
                let gap = convex.gap_to(&Convex::point(self.origin), point);
                (gap.distance, gap.normal.unwrap_or(-self.direction))
            }),
            Some(hull) => {
                let planes =
                    hull.faces.iter().map(|face| (face.normal, face.normal.dot(hull.vertices[face.corners[0]])));
                self.to_polytope(planes, center, axes)
            }
            None => {
                let planes_across =
                    |axis: usize| [1.0, -1.0].map(|sign| (DVec3::AXES[axis] * sign, f64::from(convex.extent[axis])));
                self.to_polytope((0..3).flat_map(planes_across), center, axes)
            }
        };
        self.impact(crossing?, None)
    }

    /// Each plane is a normal and a height, in the polytope's frame.
    fn to_polytope(self, planes: impl Iterator<Item = (DVec3, f64)>, center: DVec3, axes: DMat3) -> Option<Crossing> {
        let mut span = Span::whole(self);
        for (local_normal, height) in planes {
            let normal = axes * local_normal;
            span.clip(normal, height + normal.dot(center));
        }
        span.crossing()
    }

    fn to_sphere(self, center: DVec3, radius: f64) -> Option<Crossing> {
        let is_within = |offset: DVec3| offset.length() <= radius + self.skin_along(offset.normalize_or_zero());
        if is_within(center) {
            return Some(self.starting_inside());
        }
        let to_nearest = center.dot(self.direction);
        // This is the ray's nearest point, from the sphere's centre.
        let nearest = to_nearest * self.direction - center;
        if to_nearest < 0.0 || !is_within(nearest) {
            return None;
        }
        let half_chord = (radius * radius - nearest.length_squared()).max(0.0).sqrt();
        let normal = (nearest - half_chord * self.direction).normalize_or(-self.direction);
        Some(Crossing { distance: to_nearest - half_chord, normal })
    }

    /// Casts at a cylinder or a cone, whose hull's first two vertices are the ends of a side edge.
    fn to_revolved(self, hull: &Polytope, center: DVec3, axes: DMat3) -> Option<Crossing> {
        // The side is described in the coordinates (radius, height).
        let [bottom, top] = [0, 1].map(|end| hull.vertices[end].truncate());
        let side_normal = -(top - bottom).normalize().perp();
        let mut span = Span::whole(self);
        span.clip(axes.y_axis, top.y + axes.y_axis.dot(center));
        span.clip(-axes.y_axis, top.y - axes.y_axis.dot(center));
        self.to_curved(span, |point| {
            let local = axes.transpose() * (point - center);
            let radial = local.with_y(0.0);
            let normal = (radial.normalize_or(DVec3::X) * side_normal.x).with_y(side_normal.y);
            let gap = (DVec2::new(radial.length(), local.y) - bottom).dot(side_normal);
            (gap, axes * normal)
        })
    }

    /// Runs Newton's method on the distance to a curved surface. That distance is a convex function, so a step never
    /// overshoots. `gap_to` gives the distance and its gradient, at a point relative to the ray's origin.
    fn to_curved(self, mut span: Span, gap_to: impl Fn(DVec3) -> (f64, DVec3)) -> Option<Crossing> {
        // The planes that bound the surface may have left nothing of the ray.
        span.crossing()?;
        let mut traveled = span.start;
        for iteration in 1..=RAY_ROUNDS {
            let (gap, normal) = gap_to(traveled * self.direction);
            let closing = -normal.dot(self.direction);
            let step = gap.max(0.0) / closing.max(MIN_SLOPE);
            if gap <= self.skin_along(normal) || (iteration == RAY_ROUNDS && closing > 0.0) {
                // One more step crosses the skin, unless the ray is nearly a tangent.
                let distance = if closing > TANGENT { traveled + step } else { traveled };
                if iteration > 1 && distance > span.entry.distance {
                    span.entry = Crossing { distance, normal };
                }
                return span.crossing();
            }
            if closing <= 0.0 || traveled >= span.end.min(self.reach) {
                break;
            }
            traveled = span.end.min(traveled + step);
        }
        None
    }

    /// Casts at a triangle as at a polytope with no thickness. The corners are relative to the ray's origin, and run
    /// counter-clockwise from the front.
    pub fn cast_at_triangle(&self, [a, b, c]: [DVec3; 3], is_two_sided: bool, number: u32) -> Option<Impact> {
        // At a sharp corner the skins of two edges meet far outside the triangle. Its box cuts off that spike.
        let lower = a.min(b).min(c) - self.skin;
        let upper = a.max(b).max(c) + self.skin;
        if Self::entry_into(self.direction, lower, upper) > self.reach {
            return None;
        }
        let front = (b - a).cross(c - a).try_normalize()?;
        let normal = if is_two_sided && front.dot(self.direction) > 0.0 { -front } else { front };
        let closing = -normal.dot(self.direction);
        if closing < -GRAZING {
            return None;
        }
        let depth = normal.dot(a);
        let mut span = Span::whole(*self);
        span.clip(normal, depth);
        span.clip(-normal, -depth);
        for (tail, head) in [(a, b), (b, c), (c, a)] {
            let outward = (head - tail).cross(front).normalize();
            span.clip(outward, outward.dot(tail));
        }
        let at_edge = span.crossing()?;
        let crossing = if closing > GRAZING {
            Crossing { distance: (-depth / closing).max(span.start), normal }
        } else if at_edge.distance > 0.0 {
            // A ray in the triangle's plane meets an edge. That hit is moved further along the ray by the skin's
            // thickness, so that a neighbouring triangle which faces the ray comes first.
            Crossing { distance: at_edge.distance + self.skin_along(self.direction), ..at_edge }
        } else {
            Crossing { distance: 0.0, ..at_edge }
        };
        self.impact(crossing, Some(number))
    }
}
