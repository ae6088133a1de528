//! A convex solid as a list of polygons, which planes can cut.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec2};

use super::PlacedGeometry;
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::plane::Plane;
use crate::schema::ShapeKind;
use crate::shape::{CookedShape, Geometry, Polytope, flat};

/// A rounded solid is faceted by its furthest points in this many directions, and a rounded outline in a third of them.
const FACETS: usize = 96;
/// Points closer than this fraction of their solid's size are one point.
const WELD: f64 = 1e-9;
/// A polygon's corner is dropped if it stands out by less than this fraction of the polygon's size.
const FLAT_CORNER: f64 = 1e-5;

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub lower: DVec3,
    pub upper: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let mut bounds = Self { lower: DVec3::INFINITY, upper: DVec3::NEG_INFINITY };
        for point in points {
            bounds = Self { lower: bounds.lower.min(point), upper: bounds.upper.max(point) };
        }
        bounds
    }

    pub fn size(self) -> f64 {
        self.lower.distance(self.upper)
    }

    pub fn corners(self) -> [glam::Vec3; 2] {
        [self.lower.as_vec3(), self.upper.as_vec3()]
    }

    pub fn is_within(self, gap: f64, other: Self) -> bool {
        (self.lower - other.upper).max(other.lower - self.upper).max_element() <= gap
    }
}

/// A convex polygon whose corners run counter-clockwise round its normal.
#[derive(Clone)]
pub struct Polygon {
    pub normal: DVec3,
    pub corners: Vec<DVec3>,
}

impl Polygon {
    /// The distance of its plane from the origin.
    pub fn height(&self) -> f64 {
        self.normal.dot(self.corners[0])
    }

    pub fn area_and_center(&self) -> (f64, DVec3) {
        let first = self.corners[0];
        let mut area = 0.0;
        let mut moment = DVec3::ZERO;
        for side in self.corners[1..].windows(2) {
            let of_triangle = 0.5 * (side[0] - first).cross(side[1] - first).length();
            area += of_triangle;
            moment += (first + side[0] + side[1]) * (of_triangle / 3.0);
        }
        (area, if area > 0.0 { moment / area } else { first })
    }
}

/// Keeps the part of a polygon that lies under a plane. The points at which its sides cross that go to `crossings` too.
pub fn clip_corners(corners: &[DVec3], normal: DVec3, height: f64, crossings: &mut Vec<DVec3>) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (index, &tail) in corners.iter().enumerate() {
        let head = corners[(index + 1) % corners.len()];
        let [tail_height, head_height] = [tail, head].map(|corner| normal.dot(corner) - height);
        if tail_height <= 0.0 {
            kept.push(tail);
        }
        if (tail_height <= 0.0) != (head_height <= 0.0) {
            let crossing = tail.lerp(head, tail_height / (tail_height - head_height));
            kept.push(crossing);
            crossings.push(crossing);
        }
    }
    kept
}

#[derive(Clone)]
pub struct Polyhedron {
    pub faces: Vec<Polygon>,
}

impl Polyhedron {
    /// The solid of a convex geometry, faceted where that is curved. A planar one is a prism with a depth of 1, so that
    /// its volume is its area.
    pub fn of_solid((geometry, position, rotation): &PlacedGeometry, plane: Plane) -> Result<Self> {
        let mut cooked = geometry.cook_in(plane)?;
        if cooked.concave.is_some() {
            return Err(Error::NotConvex {
                role: "a part of a fracture: give its mesh to `Fracture::voronoi_of_mesh`",
            });
        }
        let position = plane.vector("position", check::local("position", *position)?)?.as_dvec3();
        let rotation = plane.rotation(*rotation)?.as_dquat().normalize();
        if cooked.radius > 0.0 {
            cooked = hull_of(rounded_points(&cooked, plane), plane)?.cook_in(plane)?;
        }
        let core = core_of(&cooked);
        let place = |vertex: DVec3| {
            let point = position + rotation * (cooked.center.as_dvec3() + vertex);
            if plane.is_on { point.with_z(0.5_f64.copysign(vertex.z)) } else { point }
        };
        let faces = core.faces.iter().map(|face| Polygon {
            normal: rotation * face.normal,
            corners: face.corners.iter().map(|&corner| place(core.vertices[corner])).collect(),
        });
        Ok(Self { faces: faces.collect() })
    }

    pub fn of_bounds(Bounds { lower, upper }: Bounds) -> Self {
        let core = Polytope::cuboid(glam::Vec3::ONE);
        let place = |corner: usize| lower.midpoint(upper) + 0.5 * (upper - lower) * core.vertices[corner];
        let polygon =
            |normal, corners: &[usize]| Polygon { normal, corners: corners.iter().map(|&c| place(c)).collect() };
        Self { faces: core.faces.iter().map(|face| polygon(face.normal, &face.corners)).collect() }
    }

    /// Every corner of every face, so each vertex comes several times.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flat_map(|face| face.corners.iter().copied())
    }

    pub fn vertices(&self) -> Vec<DVec3> {
        welded(self.corners(), WELD * self.bounds().size())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }

    pub fn surface_area(&self) -> f64 {
        self.faces.iter().map(|face| face.area_and_center().0).sum()
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.faces.iter().all(|face| face.normal.dot(point) <= face.height())
    }

    /// Keeps the part that lies under a plane, which may leave no face at all.
    pub fn clip(&mut self, normal: DVec3, height: f64) {
        if self.corners().all(|corner| normal.dot(corner) <= height) {
            return;
        }
        let tolerance = WELD * self.bounds().size();
        let mut crossings = Vec::new();
        for face in &mut self.faces {
            face.corners = clip_corners(&face.corners, normal, height, &mut crossings);
        }
        self.faces.retain(|face| face.corners.len() >= 3);
        let mut corners = welded(crossings, tolerance);
        if corners.len() >= 3 {
            let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
            let across = normal.any_orthonormal_vector();
            let along = normal.cross(across);
            let bearing = |corner: &DVec3| DVec2::new(across.dot(*corner - middle), along.dot(*corner - middle));
            corners.sort_by(|a, b| bearing(a).to_angle().total_cmp(&bearing(b).to_angle()));
            self.faces.push(Polygon { normal, corners });
        }
    }
}

fn welded(points: impl IntoIterator<Item = DVec3>, tolerance: f64) -> Vec<DVec3> {
    let mut distinct: Vec<DVec3> = Vec::new();
    for point in points {
        if distinct.iter().all(|other| other.distance_squared(point) > tolerance * tolerance) {
            distinct.push(point);
        }
    }
    distinct
}

fn core_of(cooked: &CookedShape) -> Polytope {
    match &cooked.hull {
        Some(hull) => Polytope::clone(hull),
        None => Polytope::cuboid(cooked.extent),
    }
}

/// Points on the surface of a rounded shape. Their directions follow a Fibonacci spiral, which is nearly even.
fn rounded_points(cooked: &CookedShape, plane: Plane) -> Vec<DVec3> {
    let core = match cooked.kind {
        ShapeKind::Sphere | ShapeKind::Capsule => vec![cooked.extent.as_dvec3(), -cooked.extent.as_dvec3()],
        _ => core_of(cooked).vertices,
    };
    let rotation = cooked.rotation.as_dquat();
    let count = if plane.is_on { FACETS / 3 } else { FACETS };
    let mut points = Vec::new();
    for index in 0..count {
        let fraction = (index as f64 + 0.5) / count as f64;
        let direction = if plane.is_on {
            DVec2::from_angle(TAU * fraction).extend(0.0)
        } else {
            let z = 1.0 - 2.0 * fraction;
            (DVec2::from_angle(PI * (3.0 - 5.0_f64.sqrt()) * index as f64) * (1.0 - z * z).sqrt()).extend(z)
        };
        let vertices = core.iter().map(|&vertex| rotation * vertex);
        let furthest = vertices.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default();
        points.push(cooked.center.as_dvec3() + furthest + direction * f64::from(cooked.radius));
    }
    points
}

/// The convex hull of some points, or in a planar world the convex polygon round them.
pub fn hull_of(points: impl IntoIterator<Item = DVec3>, plane: Plane) -> Result<Geometry> {
    if !plane.is_on {
        return Geometry::convex_hull(points.into_iter().map(|point| point.as_vec3()));
    }
    let mut points: Vec<DVec2> = points.into_iter().map(DVec3::truncate).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let size = Bounds::around(points.iter().map(|point| point.extend(0.0))).size();
    // This is Andrew's monotone chain, which finds the lower half and then the upper.
    let mut outline: Vec<DVec2> = Vec::new();
    for half in [points.clone(), points.into_iter().rev().collect()] {
        let start = outline.len();
        for point in half {
            while matches!(outline[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                outline.pop();
            }
            outline.push(point);
        }
        outline.pop();
    }
    // The flattest corners go, until the rest are true corners and few enough.
    while outline.len() > 3 {
        let count = outline.len();
        let stands_out = |index: usize| {
            let [before, after] = [index + count - 1, index + 1].map(|other| outline[other % count]);
            (outline[index] - before).perp_dot((after - before).normalize_or_zero())
        };
        let flattest = (0..count).min_by(|&a, &b| stands_out(a).total_cmp(&stands_out(b))).unwrap_or_default();
        if count <= flat::MAX_CORNERS && stands_out(flattest) > FLAT_CORNER * size {
            break;
        }
        outline.remove(flattest);
    }
    Geometry::polygon(&outline.iter().map(|corner| corner.as_vec2()).collect::<Vec<Vec2>>())
}
