//! The shapes of a planar world.
//!
//! Each is a prism along z that is deeper than it is wide, so that the shortest way out of any overlap lies in the
//! plane, and the kernels need know nothing of it. A chain is a strip of triangles. Mass is that of the flat shape.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Quat, Vec2, Vec3};

use super::{ConcaveShape, CookedShape, Mass, Mesh, Polytope, hull};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::ShapeKind;

pub const MAX_CORNERS: usize = hull::MAX_VERTICES / 2;

/// At a density of 1, of a convex outline that runs counter-clockwise, grown by a radius. One point is a circle.
fn mass_of(outline: &[Vec2], radius: f32) -> Mass {
    let (origin, radius) = (outline[0].as_dvec2(), f64::from(radius));
    let corner = |i: usize| outline[i % outline.len()].as_dvec2() - origin;
    let normal = |i: usize| -(corner(i + 1) - corner(i)).normalize_or(DVec2::X).perp();
    let (mut area, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
    // A piece's area, and its first and polar moments about a point.
    let mut add = |own: f64, about: DVec2, moment: DVec2, polar: f64| {
        area += own;
        first += moment + about * own;
        second += polar + 2.0 * about.dot(moment) + own * about.length_squared();
    };
    for i in 0..outline.len() {
        let (a, b, before, after) = (corner(i), corner(i + 1), normal(i), normal(i + 1));
        let (triangle, band) = (0.5 * a.perp_dot(b), a.distance(b) * radius);
        add(triangle, DVec2::ZERO, (a + b) * triangle / 3.0, triangle * (a.dot(a) + a.dot(b) + b.dot(b)) / 6.0);
        add(
            band,
            a.midpoint(b) + 0.5 * radius * before,
            DVec2::ZERO,
            band * (a.distance_squared(b) + radius * radius) / 12.0,
        );
        let angle = if outline.len() == 1 { TAU } else { before.perp_dot(after).atan2(before.dot(after)).abs() };
        add(
            0.5 * angle * radius.powi(2),
            b,
            (before - after).perp() * radius.powi(3) / 3.0,
            0.25 * angle * radius.powi(4),
        );
    }
    let inertia = DMat3::from_diagonal(DVec3::new(0.5, 0.5, 1.0) * (second - first.length_squared() / area));
    Mass { mass: area, center: (origin + first / area).extend(0.0), inertia }
}

/// The core of a capsule is a plate, since two segments that cross would part along z.
pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> CookedShape {
    let (center, half) = (a.midpoint(b).extend(0.0), 0.5 * a.distance(b));
    if half <= 1e-5 * radius {
        return CookedShape { mass: mass_of(&[a], radius), ..CookedShape::round(center, center, radius) };
    }
    let core = Polytope::cuboid(Vec3::new(half + 1e-3 * radius, 1e-3 * radius, half + radius));
    let plate = CookedShape::faceted(ShapeKind::RoundedBox, center, &core, 0.999 * radius);
    CookedShape { mass: mass_of(&[a, b], radius), rotation: Quat::from_rotation_z((b - a).to_angle()), ..plate }
}

pub fn rectangle(half: Vec2, rounding: f32) -> CookedShape {
    let kind = if rounding > 0.0 { ShapeKind::RoundedBox } else { ShapeKind::Box };
    let prism = CookedShape::faceted(kind, Vec3::ZERO, &Polytope::cuboid(half.extend(half.length())), rounding);
    let mass = mass_of(&[half, half.with_x(-half.x), -half, half.with_y(-half.y)], rounding);
    CookedShape { mass: Mass { center: DVec3::ZERO, ..mass }, ..prism }
}

pub fn polygon(corners: &[Vec2], rounding: f32) -> Result<CookedShape> {
    let outline = convex_outline(corners)?;
    let (lower, upper) =
        outline.iter().fold((Vec2::MAX, Vec2::MIN), |(lower, upper), &corner| (lower.min(corner), upper.max(corner)));
    let depth = 0.5 * lower.distance(upper);
    let (center, core) = hull::build(
        &outline.iter().flat_map(|corner| [corner.extend(depth), corner.extend(-depth)]).collect::<Vec<_>>(),
    )?;
    let prism = CookedShape::faceted(ShapeKind::Hull, center, &core, rounding);
    Ok(CookedShape { mass: mass_of(&outline, rounding), hull: Some(Arc::new(core)), ..prism })
}

/// Without repeats, and for a loop without a last point that is the first again.
fn distinct(name: &'static str, points: &[Vec2], is_loop: bool) -> Result<Vec<Vec2>> {
    let mut points =
        points.iter().map(|point| check::local(name, point.extend(0.0)).map(|_| *point)).collect::<Result<Vec<_>>>()?;
    points.dedup();
    if is_loop && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    Ok(points)
}

/// Counter-clockwise, from either order.
pub fn convex_outline(corners: &[Vec2]) -> Result<Vec<Vec2>> {
    let mut outline = distinct("a polygon's corner", corners, true)?;
    let count = check::within("the number of a polygon's corners", outline.len(), 3..=MAX_CORNERS)?;
    let corner = |i: usize| outline[i % count].as_dvec2();
    let side = |edge: usize, point: usize| {
        (corner(edge + 1) - corner(edge)).normalize().perp_dot((corner(point) - corner(edge + 1)).normalize_or_zero())
    };
    let straddles = |a: usize, b: usize| side(a, b) * side(a, b + 1) < -1e-12;
    if let Some((a, b)) =
        (0..count).flat_map(|b| (0..b).map(move |a| (a, b))).find(|&(a, b)| straddles(a, b) && straddles(b, a))
    {
        return Err(check::invalid("the polygon", format_args!("self-crossing, at its edges {a} and {b}"), "convex"));
    }
    let area: f64 = (1..count).map(|i| (corner(i) - corner(0)).perp_dot(corner(i + 1) - corner(0))).sum();
    if area == 0.0 {
        return Err(check::invalid("the polygon", format_args!("a line"), "convex, with an area"));
    }
    if let Some(edge) = (0..count).find(|&edge| side(edge, edge + 2) * area.signum() < -1e-4) {
        return Err(check::invalid(
            "the polygon",
            format_args!("concave at its corner {}", (edge + 1) % count),
            "convex: split it, or use a chain",
        ));
    }
    if area < 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

/// It is solid from its right. Segment `n` has the triangles `2n` and `2n + 1`.
pub fn strip(points: &[Vec2], is_loop: bool) -> Result<Mesh> {
    let points = distinct("a chain's point", points, is_loop)?;
    let count = check::within(
        "the number of a chain's distinct points",
        points.len(),
        2 + usize::from(is_loop)..=Mesh::MAX_TRIANGLES / 2,
    )? as u32;
    let segments = (0..count - u32::from(!is_loop)).map(|i| [i, (i + 1) % count]);
    let depth = segments.clone().map(|[a, b]| points[a as usize].distance(points[b as usize])).fold(0.0, f32::max);
    let triangles = segments.flat_map(|[a, b]| [[2 * a, 2 * b, 2 * b + 1], [2 * a, 2 * b + 1, 2 * a + 1]]);
    Ok(Mesh::new(points.iter().flat_map(|point| [point.extend(-depth), point.extend(depth)]), triangles))
}

pub fn is_strip(concave: &ConcaveShape) -> bool {
    concave.triangles().all(|(_, [a, b, c])| (b - a).cross(c - a).normalize().z.abs() < 1e-6)
}
