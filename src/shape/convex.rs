//! Distances and casts between placed convex shapes, for queries. They work in double precision, and so are as good far
//! from the origin as near it.
//!
//! The distance between two cores A and B is that from the origin to their Minkowski difference B - A, which GJK finds
//! (Gilbert, Johnson and Keerthi 1988). A cast repeats that, by conservative advancement.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};

use super::{CookedShape, Polytope};
use crate::base::math::{Aabb, Pose};
use crate::schema::ShapeKind;

const GJK_ITERATIONS: usize = 64;
const CAST_ITERATIONS: usize = 64;
/// GJK stops once the distance is known to this fraction of the two shapes' sizes.
const GJK_TOLERANCE: f64 = 1e-9;
/// A cast stops once the gap is under this fraction of the two shapes' sizes.
const CAST_TOLERANCE: f64 = 1e-7;

/// A core at a pose, grown by a radius. Without a hull the core is a box, which may be a segment or a point.
#[derive(Clone)]
pub struct Convex {
    pub pose: Pose,
    /// Half the size of the core's box.
    pub extent: Vec3,
    pub radius: f32,
    pub(super) kind: ShapeKind,
    pub(super) hull: Option<Arc<Polytope>>,
    /// The triangle's number, if this is a triangle of a concave shape.
    triangle: Option<u32>,
}

/// The shortest way from one shape to another.
pub struct Gap {
    /// The distance between the surfaces. If the cores overlap it is minus the sum of the radii.
    pub distance: f64,
    /// The direction from the first shape to the second. There is none if the cores overlap.
    pub normal: Option<DVec3>,
    /// The nearest point of the first shape's surface.
    pub point: DVec3,
}

/// Where a cast first meets a shape. A cast that starts inside the shape meets it at the distance 0, with the normal
/// against its direction.
pub struct Impact {
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub triangle: Option<u32>,
}

/// A point of B - A, with the point of A that it came from.
#[derive(Clone, Copy)]
struct SimplexPoint {
    difference: DVec3,
    on_a: DVec3,
}

impl Convex {
    /// Places a cooked shape. `pose` is that of the geometry's frame.
    pub fn new(cooked: &CookedShape, pose: Pose) -> Self {
        Self {
            pose: Pose::new(pose.transform_point(cooked.center), pose.rotation * cooked.rotation),
            extent: cooked.extent,
            radius: cooked.radius,
            kind: cooked.kind,
            hull: cooked.hull.clone(),
            triangle: None,
        }
    }

    pub fn cuboid(pose: Pose, extent: Vec3) -> Self {
        Self { pose, extent, radius: 0.0, kind: ShapeKind::Box, hull: None, triangle: None }
    }

    /// Makes a triangle whose corners are relative to `origin`. `number` is its index in its concave shape.
    pub fn triangle(origin: DVec3, corners: [DVec3; 3], number: u32) -> Self {
        let vertices = Vec::from(corners.map(|corner| corner - corners[0]));
        Self {
            pose: Pose::new(origin + corners[0], Quat::IDENTITY),
            extent: vertices[1].abs().max(vertices[2].abs()).as_vec3(),
            radius: 0.0,
            kind: ShapeKind::Concave,
            hull: Some(Arc::new(Polytope { vertices, faces: Vec::new(), edges: Vec::new() })),
            triangle: Some(number),
        }
    }

    pub fn point(position: DVec3) -> Self {
        Self::cuboid(Pose::new(position, Quat::IDENTITY), Vec3::ZERO)
    }

    pub(super) fn rotation(&self) -> DQuat {
        self.pose.rotation.as_dquat()
    }

    /// Returns the point of the core that lies furthest along a direction, relative to the pose's position.
    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let local = self.rotation().inverse() * direction;
        let furthest = |points: &[DVec3]| points.iter().copied().max_by(|a, b| a.dot(local).total_cmp(&b.dot(local)));
        let on_hull = match &self.hull {
            Some(hull) if self.kind == ShapeKind::Revolved => {
                // The first two vertices are the ends of a side edge, which is turned here to face the direction.
                let outward = local.with_y(0.0).normalize_or(DVec3::X);
                furthest(&[0, 1].map(|end| (outward * hull.vertices[end].x).with_y(hull.vertices[end].y)))
            }
            Some(hull) => furthest(&hull.vertices),
            None => None,
        };
        self.rotation() * on_hull.unwrap_or(self.extent.as_dvec3().copysign(local))
    }

    /// Returns the least axis-aligned box that holds the shape.
    pub fn aabb(&self) -> Aabb {
        let corner = |sign: f64| {
            let of_core = DVec3::AXES.map(|axis| self.support(sign * axis).dot(axis));
            self.pose.position + DVec3::from(of_core) + sign * f64::from(self.radius)
        };
        Aabb { min: corner(-1.0), max: corner(1.0) }
    }

    pub(super) fn size(&self) -> f64 {
        f64::from(self.extent.max_element() + self.radius)
    }

    /// Measures the gap to `other`, once that has been moved by `translation`.
    pub fn gap_to(&self, other: &Self, translation: DVec3) -> Gap {
        let offset = other.pose.position - self.pose.position + translation;
        let support = |direction: DVec3| {
            let on_a = self.support(direction);
            SimplexPoint { difference: offset + other.support(-direction) - on_a, on_a }
        };
        let tolerance = GJK_TOLERANCE * (self.size() + other.size());
        let mut simplex = vec![support(offset)];
        let mut nearest = simplex[0];
        for _ in 0..GJK_ITERATIONS {
            let upper_bound = nearest.difference.length();
            let next = support(nearest.difference);
            let lower_bound = next.difference.dot(nearest.difference) / upper_bound;
            if upper_bound <= tolerance || upper_bound - lower_bound <= tolerance {
                break;
            }
            nearest = extend_simplex(&mut simplex, next);
        }
        let (direction, length) = nearest.difference.normalize_and_length();
        let normal = (length > tolerance).then_some(direction);
        let between_cores = if normal.is_some() { length } else { 0.0 };
        Gap {
            distance: between_cores - f64::from(self.radius) - f64::from(other.radius),
            normal,
            point: self.pose.position + nearest.on_a + normal.unwrap_or_default() * f64::from(self.radius),
        }
    }

    /// Casts `other` at this shape along a unit direction. Each step goes as far as the gap is sure to allow.
    pub fn cast(&self, other: &Self, direction: DVec3, reach: f64) -> Option<Impact> {
        let tolerance = CAST_TOLERANCE * (self.size() + other.size());
        let mut distance = 0.0;
        let mut normal = -direction;
        for iteration in 1..=CAST_ITERATIONS {
            let gap = self.gap_to(other, direction * distance);
            if distance > 0.0 || gap.distance > 0.0 {
                normal = gap.normal.unwrap_or(normal);
            }
            if gap.distance <= tolerance || iteration == CAST_ITERATIONS {
                return Some(Impact { distance, point: gap.point, normal, triangle: self.triangle });
            }
            let closing = -normal.dot(direction);
            distance += (gap.distance - 0.5 * tolerance) / closing;
            if closing <= 0.0 || distance > reach {
                break;
            }
        }
        None
    }
}

/// Adds a point to a simplex, cuts the simplex down to its part nearest the origin, and returns the nearest point.
///
/// That part always has the new point in it. So each subset of the old points, held as a bit mask, is tried together
/// with the new point.
fn extend_simplex(simplex: &mut Vec<SimplexPoint>, new: SimplexPoint) -> SimplexPoint {
    let mut nearest = new;
    let mut best_subset = 0;
    for subset in 1..1_u32 << simplex.len() {
        if let Some(point) = project_origin(new, members(simplex, subset))
            && point.difference.length_squared() < nearest.difference.length_squared()
        {
            nearest = point;
            best_subset = subset;
        }
    }
    for index in (0..simplex.len()).rev() {
        if best_subset & (1 << index) == 0 {
            simplex.remove(index);
        }
    }
    simplex.push(new);
    // A whole tetrahedron is kept only if it holds the origin.
    if simplex.len() == 4 {
        nearest.difference = DVec3::ZERO;
    }
    nearest
}

fn members(simplex: &[SimplexPoint], subset: u32) -> impl Iterator<Item = SimplexPoint> + Clone {
    (0..simplex.len()).filter(move |index| subset & (1 << index) != 0).map(|index| simplex[index])
}

/// Projects the origin onto the simplex of `apex` and `others`. Returns `None` if the projection falls outside.
fn project_origin(apex: SimplexPoint, others: impl Iterator<Item = SimplexPoint> + Clone) -> Option<SimplexPoint> {
    let mut sides = [DVec3::ZERO; 3];
    for (point, side) in others.clone().zip(&mut sides) {
        *side = point.difference - apex.difference;
    }
    // With the basis filled up by perpendiculars, one solve by Cramer's rule serves a simplex of any size.
    let side_count = others.clone().count();
    if side_count == 1 {
        sides[1] = sides[0].any_orthogonal_vector();
    }
    if side_count < 3 {
        sides[2] = sides[0].cross(sides[1]);
    }
    let [x, y, z] = sides;
    let volumes = [y.cross(z), z.cross(x), x.cross(y)].map(|normal| normal.dot(apex.difference));
    let weights = (DVec3::from(volumes) / -x.dot(y.cross(z))).to_array();
    let weights = &weights[..side_count];
    let is_inside = weights.iter().all(|&weight| weight >= 0.0) && weights.iter().sum::<f64>() <= 1.0;
    if !is_inside {
        return None;
    }
    let mut projection = apex;
    for (point, &weight) in others.zip(weights) {
        projection.difference += (point.difference - apex.difference) * weight;
        projection.on_a += (point.on_a - apex.on_a) * weight;
    }
    Some(projection)
}
