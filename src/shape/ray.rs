//! A ray against a convex or a triangle.
//!
//! A ray along a face, an edge or a seam lies on either side of it by rounding alone. So a shape has a skin as thick as
//! the GPU's rounding can be, and a ray that enters the skin hits. The distance is still that to the true surface, where
//! the ray crosses it. shaders/geometry/ray.wgsl does the same, step for step, so that the two agree.

use glam::{DMat3, DVec2, DVec3};

use super::{Convex, Impact, Polytope};
use crate::schema::{RAY_GRAZING_PARTS, RAY_ROUNDS, RAY_TANGENT_PARTS, ShapeKind};

const GRAZING: f64 = 1.0 / RAY_GRAZING_PARTS as f64;
const TANGENT: f64 = 1.0 / RAY_TANGENT_PARTS as f64;

/// A ray as it is cast at one shape.
#[derive(Clone, Copy)]
pub struct SkinnedRay {
    pub origin: DVec3,
    /// Of length 1.
    pub direction: DVec3,
    pub reach: f64,
    /// The thickness of the shape's skin along each of the world's axes.
    pub skin: DVec3,
}

/// A distance along the ray, and the normal there.
type Crossing = (f64, DVec3);

/// What is left of a ray behind some planes.
struct Span {
    ray: SkinnedRay,
    /// Where it enters and leaves their skins.
    start: f64,
    end: f64,
    /// Where it crosses the last plane that it enters.
    entry: Crossing,
}

impl Span {
    fn whole(ray: SkinnedRay) -> Self {
        Self { ray, start: 0.0, end: f64::INFINITY, entry: (0.0, -ray.direction) }
    }

    /// `depth` is how far behind the plane the ray starts.
    fn clip(&mut self, normal: DVec3, depth: f64) {
        let slope = normal.dot(self.ray.direction);
        let slope = if slope.abs() < 1e-12 { 1e-12 } else { slope };
        let to_skin = (depth + self.ray.skin_along(normal)) / slope;
        if slope > 0.0 {
            self.end = self.end.min(to_skin);
            return;
        }
        self.start = self.start.max(to_skin);
        let crossing = if slope < -GRAZING { depth / slope } else { to_skin };
        if to_skin > 0.0 && crossing > self.entry.0 {
            self.entry = (crossing, normal);
        }
    }

    fn hit(&self) -> Option<Crossing> {
        (self.start <= self.end).then_some((self.entry.0.min(self.end), self.entry.1))
    }
}

impl SkinnedRay {
    fn skin_along(&self, normal: DVec3) -> f64 {
        normal.abs().dot(self.skin)
    }

    fn impact(&self, (distance, normal): Crossing, triangle: Option<u32>) -> Option<Impact> {
        let point = self.origin + self.direction * distance;
        (distance <= self.reach).then_some(Impact { distance, point, normal, triangle })
    }

    /// How far it goes before it enters a box, or infinity. The corners are given from its origin.
    pub fn entry_into(direction: DVec3, lower: DVec3, upper: DVec3) -> f64 {
        let inverse = direction.map(|part| if part.abs() < 1e-30 { 1e30 } else { part.recip() });
        let (near, far) = (lower * inverse, upper * inverse);
        let enters = near.min(far).max_element().max(0.0);
        if enters <= near.max(far).min_element() { enters } else { f64::INFINITY }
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
                let plane =
                    |side: usize| (DVec3::AXES[side / 2] * [1.0, -1.0][side % 2], convex.extent[side / 2].into());
                self.to_polytope((0..6).map(plane), center, axes)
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
        span.hit()
    }

    fn to_sphere(self, center: DVec3, radius: f64) -> Option<Crossing> {
        let is_within = |offset: DVec3| offset.length() <= radius + self.skin_along(offset.normalize_or_zero());
        if is_within(center) {
            return Some((0.0, -self.direction));
        }
        let abreast = center.dot(self.direction);
        let nearest = abreast * self.direction - center;
        if abreast < 0.0 || !is_within(nearest) {
            return None;
        }
        let half_chord = (radius * radius - nearest.length_squared()).max(0.0).sqrt();
        Some((abreast - half_chord, (nearest - half_chord * self.direction).normalize_or(-self.direction)))
    }

    /// The hull's first two vertices are the ends of a side edge.
    fn to_revolved(self, hull: &Polytope, center: DVec3, axes: DMat3) -> Option<Crossing> {
        let [bottom, top] = [0, 1].map(|end| hull.vertices[end].truncate());
        let mut span = Span::whole(self);
        span.clip(axes.y_axis, top.y + axes.y_axis.dot(center));
        span.clip(-axes.y_axis, top.y - axes.y_axis.dot(center));
        let side = -(top - bottom).normalize().perp();
        self.to_curved(span, |point| {
            let local = axes.transpose() * (point - center);
            let radial = local.with_y(0.0);
            let normal = (radial.normalize_or(DVec3::X) * side.x).with_y(side.y);
            ((DVec2::new(radial.length(), local.y) - bottom).dot(side), axes * normal)
        })
    }

    /// Newton's method on the distance to a curved surface, which is convex and so is never overshot. `gap_to` gives
    /// that distance and its gradient, for a point from the ray's origin.
    fn to_curved(self, mut span: Span, gap_to: impl Fn(DVec3) -> (f64, DVec3)) -> Option<Crossing> {
        span.hit()?;
        let mut travelled = span.start;
        for round in 1..=RAY_ROUNDS {
            let (gap, normal) = gap_to(travelled * self.direction);
            let closing = -normal.dot(self.direction);
            let step = gap.max(0.0) / closing.max(1e-12);
            if gap <= self.skin_along(normal) || (round == RAY_ROUNDS && closing > 0.0) {
                // One more step crosses the skin, unless the ray is nearly a tangent.
                let crossing = if closing > TANGENT { travelled + step } else { travelled };
                if round > 1 && crossing > span.entry.0 {
                    span.entry = (crossing, normal);
                }
                return span.hit();
            }
            if closing <= 0.0 || travelled >= span.end.min(self.reach) {
                break;
            }
            travelled = span.end.min(travelled + step);
        }
        None
    }

    /// The corners are given from the ray's origin, counter-clockwise from the front.
    pub fn cast_at_triangle(&self, [a, b, c]: [DVec3; 3], is_two_sided: bool, number: u32) -> Option<Impact> {
        // The box cuts off the long tip that the skins of its edges give a sliver.
        let (lower, upper) = (a.min(b).min(c) - self.skin, a.max(b).max(c) + self.skin);
        if Self::entry_into(self.direction, lower, upper) > self.reach {
            return None;
        }
        let front = (b - a).cross(c - a).try_normalize()?;
        let normal = if is_two_sided && front.dot(self.direction) > 0.0 { -front } else { front };
        let (closing, depth) = (-normal.dot(self.direction), normal.dot(a));
        if closing < -GRAZING {
            return None;
        }
        let mut span = Span::whole(*self);
        span.clip(normal, depth);
        span.clip(-normal, -depth);
        for (tail, head) in [(a, b), (b, c), (c, a)] {
            let outward = (head - tail).cross(front).normalize();
            span.clip(outward, outward.dot(tail));
        }
        let (to_edge, edge_normal) = span.hit()?;
        let crossing = if closing > GRAZING {
            ((-depth / closing).max(span.start), normal)
        } else if to_edge > 0.0 {
            // A ray in the triangle's plane meets its edge, where a neighbour that faces the ray is to come first.
            (to_edge + self.skin_along(self.direction), edge_normal)
        } else {
            (0.0, edge_normal)
        };
        self.impact(crossing, Some(number))
    }
}
