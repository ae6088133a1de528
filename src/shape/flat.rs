//! The shapes of a planar world.
//!
//! A circle is a sphere, and any other convex shape is a prism along z that is deeper than it is wide. So the shortest
//! way out of any overlap lies in the plane, and the narrow phase treats them as ordinary solids. A chain of segments
//! is a strip of triangles. A shape's mass is that of the flat outline, and not of its prism.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Quat, Vec2, Vec3};

use super::cooked::SHORTEST_CAPSULE;
use super::{ConcaveShape, CookedShape, Mass, Mesh, Polytope, hull};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::ShapeKind;

/// A prism has two vertices for each corner of its polygon.
pub const MAX_CORNERS: usize = hull::MAX_VERTICES / 2;

/// A capsule's radius is shared between the half thickness of its core and the rounding, in these fractions.
const PLATE_THICKNESS: f32 = 1e-3;
const PLATE_ROUNDING: f32 = 0.999;
/// An edge straddles the line of another if the product of the sines to its two ends is under minus this.
const CROSSING_TOLERANCE: f64 = 1e-12;
/// A corner is concave if it turns the wrong way by an angle whose sine is over this.
const CONCAVE_SINE: f64 = 1e-4;
/// A triangle stands upright on the plane if the z of its normal is under this.
const UPRIGHT_TOLERANCE: f32 = 1e-6;

/// The integrals of 1, x and |x|² over an area.
#[derive(Default)]
struct AreaMoments {
    area: f64,
    first: DVec2,
    polar: f64,
}

impl AreaMoments {
    /// Adds a piece whose own moments are taken about `at`.
    fn add(&mut self, at: DVec2, area: f64, first: DVec2, polar: f64) {
        self.area += area;
        self.first += first + at * area;
        self.polar += polar + 2.0 * at.dot(first) + area * at.length_squared();
    }
}

/// Returns the mass, at a density of 1, of a convex outline that runs counter-clockwise and is grown by a radius. An
/// outline of one point is a circle.
///
/// Each side adds three pieces: a triangle of the outline, a rectangle outside the side, and a sector at its end.
fn mass_of(outline: &[Vec2], radius: f32) -> Mass {
    let origin = outline[0].as_dvec2();
    let radius = f64::from(radius);
    let corner = |index: usize| outline[index % outline.len()].as_dvec2() - origin;
    let normal_of = |side: usize| -(corner(side + 1) - corner(side)).normalize_or(DVec2::X).perp();
    let mut sum = AreaMoments::default();
    for side in 0..outline.len() {
        let tail = corner(side);
        let head = corner(side + 1);
        let normal = normal_of(side);
        let next_normal = normal_of(side + 1);

        let area = 0.5 * tail.perp_dot(head);
        let polar = area * (tail.dot(tail) + tail.dot(head) + head.dot(head)) / 6.0;
        sum.add(DVec2::ZERO, area, (tail + head) * area / 3.0, polar);

        let area = tail.distance(head) * radius;
        let polar = area * (tail.distance_squared(head) + radius * radius) / 12.0;
        sum.add(tail.midpoint(head) + 0.5 * radius * normal, area, DVec2::ZERO, polar);

        let is_circle = outline.len() == 1;
        let angle = if is_circle { TAU } else { normal.perp_dot(next_normal).atan2(normal.dot(next_normal)).abs() };
        let first = (normal - next_normal).perp() * radius.powi(3) / 3.0;
        sum.add(head, 0.5 * angle * radius.powi(2), first, 0.25 * angle * radius.powi(4));
    }
    // Only the moment about z matters in the plane. The other two are those of a disc.
    let polar_about_center = sum.polar - sum.first.length_squared() / sum.area;
    Mass {
        mass: sum.area,
        center: (origin + sum.first / sum.area).extend(0.0),
        inertia: DMat3::from_diagonal(DVec3::new(0.5, 0.5, 1.0) * polar_about_center),
    }
}

/// Cooks a capsule, or a circle if its ends coincide. A capsule's core is a thin plate, since two segments that cross
/// would separate along z.
pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> CookedShape {
    let center = a.midpoint(b).extend(0.0);
    let half_length = 0.5 * a.distance(b);
    if half_length <= SHORTEST_CAPSULE * radius {
        return CookedShape { mass: mass_of(&[a], radius), ..CookedShape::capsule(center, center, radius) };
    }
    let half_thickness = PLATE_THICKNESS * radius;
    let core = Polytope::cuboid(Vec3::new(half_length + half_thickness, half_thickness, half_length + radius));
    let plate = CookedShape::polytope(ShapeKind::RoundedBox, center, &core, PLATE_ROUNDING * radius);
    CookedShape { mass: mass_of(&[a, b], radius), rotation: Quat::from_rotation_z((b - a).to_angle()), ..plate }
}

pub fn rectangle(half_size: Vec2, rounding: f32) -> CookedShape {
    let prism = CookedShape::cuboid(half_size.extend(half_size.length()), rounding);
    let outline = [half_size, half_size.with_x(-half_size.x), -half_size, half_size.with_y(-half_size.y)];
    CookedShape { mass: Mass { center: DVec3::ZERO, ..mass_of(&outline, rounding) }, ..prism }
}

pub fn polygon(corners: &[Vec2], rounding: f32) -> Result<CookedShape> {
    let outline = convex_outline(corners)?;
    let lower = outline.iter().copied().fold(Vec2::MAX, Vec2::min);
    let upper = outline.iter().copied().fold(Vec2::MIN, Vec2::max);
    let half_depth = 0.5 * lower.distance(upper);
    let points: Vec<_> =
        outline.iter().flat_map(|corner| [corner.extend(half_depth), corner.extend(-half_depth)]).collect();
    let (center, core) = hull::build(&points)?;
    let prism = CookedShape::polytope(ShapeKind::Hull, center, &core, rounding);
    Ok(CookedShape { mass: mass_of(&outline, rounding), hull: Some(Arc::new(core)), ..prism })
}

/// Checks some points, and drops each that repeats the one before. A loop also loses a last point that is its first.
fn distinct(name: &'static str, points: &[Vec2], is_loop: bool) -> Result<Vec<Vec2>> {
    for point in points {
        check::local(name, point.extend(0.0))?;
    }
    let mut points = points.to_vec();
    points.dedup();
    if is_loop && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    Ok(points)
}

/// Checks that some corners, in either order, make a convex polygon. Returns them counter-clockwise.
pub fn convex_outline(corners: &[Vec2]) -> Result<Vec<Vec2>> {
    let mut outline = distinct("a polygon's corner", corners, true)?;
    let count = check::within("the number of a polygon's corners", outline.len(), 3..=MAX_CORNERS)?;
    let corner = |index: usize| outline[index % count].as_dvec2();
    // This is the sine of the left turn from an edge toward a corner.
    let sine = |edge: usize, point: usize| {
        let along = (corner(edge + 1) - corner(edge)).normalize();
        along.perp_dot((corner(point) - corner(edge + 1)).normalize_or_zero())
    };
    let straddles = |a: usize, b: usize| sine(a, b) * sine(a, b + 1) < -CROSSING_TOLERANCE;
    for b in 0..count {
        if let Some(a) = (0..b).find(|&a| straddles(a, b) && straddles(b, a)) {
            let fault = format_args!("self-crossing, at its edges {a} and {b}");
            return Err(check::invalid("the polygon", fault, "convex"));
        }
    }
    let twice_area: f64 = (1..count).map(|i| (corner(i) - corner(0)).perp_dot(corner(i + 1) - corner(0))).sum();
    if twice_area == 0.0 {
        return Err(check::invalid("the polygon", format_args!("a line"), "convex, with an area"));
    }
    if let Some(edge) = (0..count).find(|&edge| sine(edge, edge + 2) * twice_area.signum() < -CONCAVE_SINE) {
        return Err(check::invalid(
            "the polygon",
            format_args!("concave at its corner {}", (edge + 1) % count),
            "convex: split it, or use a chain",
        ));
    }
    if twice_area < 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

/// Makes the mesh of a chain, which is solid from its right. Segment `n` has the triangles `2n` and `2n + 1`.
pub fn strip(points: &[Vec2], is_loop: bool) -> Result<Mesh> {
    let points = distinct("a chain's point", points, is_loop)?;
    let min_count = if is_loop { 3 } else { 2 };
    check::within("the number of a chain's distinct points", points.len(), min_count..=Mesh::MAX_TRIANGLES / 2)?;
    let count = points.len() as u32;
    let segment_count = if is_loop { count } else { count - 1 };
    let segments = (0..segment_count).map(|segment| [segment, (segment + 1) % count]);
    let lengths = segments.clone().map(|[a, b]| points[a as usize].distance(points[b as usize]));
    let half_depth = lengths.fold(0.0, f32::max);
    // Point n has the vertices 2n and 2n + 1.
    let vertices = points.iter().flat_map(|point| [point.extend(-half_depth), point.extend(half_depth)]);
    let triangles = segments.flat_map(|[a, b]| [[2 * a, 2 * b, 2 * b + 1], [2 * a, 2 * b + 1, 2 * a + 1]]);
    Ok(Mesh::new(vertices, triangles))
}

/// Whether every triangle stands upright on the plane, as those of a chain do.
pub fn is_strip(concave: &ConcaveShape) -> bool {
    concave.triangles().all(|(_, [a, b, c])| (b - a).cross(c - a).normalize().z.abs() < UPRIGHT_TOLERANCE)
}
