//! Distances and casts between placed solids, for queries. They work in double precision, and so are as
//! good far from the origin as near it.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};

use super::{CookedShape, Polytope};
use crate::base::math::Pose;
use crate::schema::ShapeKind;

const GJK_ROUNDS: usize = 64;
const CAST_ROUNDS: usize = 64;

/// A core at a pose, grown by a radius. Without a hull the core is a box, which may be a segment or a point.
#[derive(Clone)]
pub struct Convex {
    pub pose: Pose,
    pub extent: Vec3,
    pub radius: f32,
    pub(super) kind: ShapeKind,
    pub(super) hull: Option<Arc<Polytope>>,
    /// Its number, if it is a level's triangle.
    triangle: Option<u32>,
}

/// From one solid to another.
pub struct Gap {
    /// Between the surfaces. If the cores overlap it is minus the radii, and there is no normal.
    pub distance: f64,
    pub normal: Option<DVec3>,
    /// The nearest point of the first one's surface.
    pub point: DVec3,
}

/// Where a cast first meets a solid. One that starts within it does so at 0, with the normal against its direction.
pub struct Impact {
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub triangle: Option<u32>,
}

/// A point of b - a, with the point of a that it came from.
#[derive(Clone, Copy)]
struct Corner {
    difference: DVec3,
    on_a: DVec3,
}

impl Convex {
    /// `pose` is that of the geometry's frame.
    pub fn new(cooked: &CookedShape, pose: Pose) -> Self {
        let pose = Pose::new(pose.transform_point(cooked.center), pose.rotation * cooked.rotation);
        Self {
            pose,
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

    /// The corners are given from `origin`.
    pub fn triangle(origin: DVec3, corners: [DVec3; 3], number: u32) -> Self {
        let vertices = Vec::from(corners.map(|corner| corner - corners[0]));
        Self {
            pose: Pose::new(origin + corners[0], glam::Quat::IDENTITY),
            extent: vertices[1].abs().max(vertices[2].abs()).as_vec3(),
            radius: 0.0,
            kind: ShapeKind::Concave,
            hull: Some(Arc::new(Polytope { vertices, faces: Vec::new(), edges: Vec::new() })),
            triangle: Some(number),
        }
    }

    pub fn point(position: DVec3) -> Self {
        Self::cuboid(Pose::new(position, glam::Quat::IDENTITY), Vec3::ZERO)
    }

    fn rotation(&self) -> DQuat {
        self.pose.rotation.as_dquat()
    }

    /// From the pose's position.
    fn support(&self, direction: DVec3) -> DVec3 {
        let local = self.rotation().inverse() * direction;
        let furthest = |points: &[DVec3]| points.iter().copied().max_by(|a, b| a.dot(local).total_cmp(&b.dot(local)));
        let point = self.hull.as_deref().and_then(|hull| {
            if self.kind != ShapeKind::Revolved {
                return furthest(&hull.vertices);
            }
            let outward = local.with_y(0.0).normalize_or(DVec3::X);
            furthest(&[0, 1].map(|end| (outward * hull.vertices[end].x).with_y(hull.vertices[end].y)))
        });
        self.rotation() * point.unwrap_or(self.extent.as_dvec3().copysign(local))
    }

    fn size(&self) -> f64 {
        f64::from(self.extent.max_element() + self.radius)
    }

    /// To `other`, moved by `shift`.
    pub fn gap_to(&self, other: &Self, shift: DVec3) -> Gap {
        let offset = other.pose.position - self.pose.position + shift;
        let corner = |direction: DVec3| {
            let on_a = self.support(direction);
            Corner { difference: offset + other.support(-direction) - on_a, on_a }
        };
        let tiny = 1e-9 * (self.size() + other.size());
        let mut simplex = vec![corner(offset)];
        let mut nearest = simplex[0];
        for _ in 0..GJK_ROUNDS {
            let length = nearest.difference.length();
            let next = corner(nearest.difference);
            if length <= tiny || length - next.difference.dot(nearest.difference) / length <= tiny {
                break;
            }
            nearest = extend(&mut simplex, next);
        }
        let (direction, length) = nearest.difference.normalize_and_length();
        let (normal, length) = if length > tiny { (Some(direction), length) } else { (None, 0.0) };
        let point = self.pose.position + nearest.on_a + normal.unwrap_or_default() * f64::from(self.radius);
        Gap { distance: length - f64::from(self.radius) - f64::from(other.radius), normal, point }
    }

    /// Moves `other` along a unit direction, each time as far as the gap is sure to allow.
    pub fn cast(&self, other: &Self, direction: DVec3, reach: f64) -> Option<Impact> {
        let tolerance = 1e-7 * (self.size() + other.size());
        let (mut distance, mut normal) = (0.0, -direction);
        for round in 1..=CAST_ROUNDS {
            let gap = self.gap_to(other, direction * distance);
            if distance > 0.0 || gap.distance > 0.0 {
                normal = gap.normal.unwrap_or(normal);
            }
            if gap.distance <= tolerance || round == CAST_ROUNDS {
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

/// Adds a corner to a simplex, cuts that down to its part nearest the origin, and returns the nearest point.
fn extend(simplex: &mut Vec<Corner>, new: Corner) -> Corner {
    let mut best = (new, 0_u32);
    for subset in 1..1_u32 << simplex.len() {
        let others = || simplex.iter().enumerate().filter(move |(i, _)| subset >> i & 1 == 1).map(|(_, corner)| corner);
        let mut sides = [DVec3::ZERO; 3];
        others().zip(&mut sides).for_each(|(corner, side)| *side = corner.difference - new.difference);
        // Filling the basis up with perpendiculars makes one solve project the origin onto any simplex.
        let count = subset.count_ones() as usize;
        if count == 1 {
            sides[1] = sides[0].any_orthogonal_vector();
        }
        if count < 3 {
            sides[2] = sides[0].cross(sides[1]);
        }
        let [x, y, z] = sides;
        let weights =
            DVec3::new(y.cross(z).dot(new.difference), z.cross(x).dot(new.difference), x.cross(y).dot(new.difference))
                / -x.dot(y.cross(z));
        let weights = &weights.to_array()[..count];
        if !(weights.iter().all(|&weight| weight >= 0.0) && weights.iter().sum::<f64>() <= 1.0) {
            continue;
        }
        let point = others().zip(weights).fold(new, |sum, (corner, &weight)| Corner {
            difference: sum.difference + (corner.difference - new.difference) * weight,
            on_a: sum.on_a + (corner.on_a - new.on_a) * weight,
        });
        if point.difference.length_squared() < best.0.difference.length_squared() {
            best = (point, subset);
        }
    }
    let mut bits = (0..).map(|i| best.1 >> i & 1 == 1);
    simplex.retain(|_| bits.next() == Some(true));
    simplex.push(new);
    // A whole tetrahedron holds the origin.
    if simplex.len() == 4 { Corner { difference: DVec3::ZERO, ..best.0 } } else { best.0 }
}
