//! Convex hulls, simplified to the vertex limit.
//!
//! The hull grows from a tetrahedron by whichever point stands furthest outside it. Stopping at the limit
//! simplifies it, and stopping at the tolerance leaves out the near-duplicates that break hull algorithms.

use std::collections::BinaryHeap;

use glam::{DMat3, DVec3, Vec3};

use super::Polytope;
use crate::base::check;
use crate::base::error::{Error, Result};

pub const MAX_VERTICES: usize = 128;
/// A point lies in a plane if it is within this fraction of the hull's size of it.
const FLATNESS: f64 = 2e-5;
/// The tolerance of a plane is raised from `FLATNESS` to this multiple of the points' rounding errors, but never past
/// [`MAX_TOLERANCE`].
const ROUNDING_MARGIN: f64 = 4.0;
const MAX_TOLERANCE: f64 = 0.01;
/// A new point can swallow old vertices, so more points may go into a hull than it keeps. This many end the search.
const MAX_CHOSEN: usize = 4 * MAX_VERTICES;
/// How many orders of the same points are tried before a hull is given up.
const ORDERS_TO_TRY: usize = 4;

fn degenerate(cause: &'static str) -> Error {
    Error::DegenerateHull { cause }
}

/// Returns the centre of the points' box, and their hull about that centre.
pub fn build(points: &[Vec3]) -> Result<(Vec3, Polytope)> {
    if points.len() < 4 {
        return Err(degenerate("it needs at least 4 points"));
    }
    let lower = points.iter().copied().fold(Vec3::MAX, Vec3::min);
    let upper = points.iter().copied().fold(Vec3::MIN, Vec3::max);
    let center = lower.midpoint(upper);
    let size = (upper - lower).max_element();
    let points: Vec<_> = points.iter().map(|&point| point.as_dvec3() - center.as_dvec3()).collect();
    let seeds = tetrahedron(&points, FLATNESS * f64::from(size))?;
    check::size("hull size", size)?;

    // Convexity survives a linear map. So a sliver is stretched until it is about as thick as it is long, and its faces
    // are found there. Its rounding errors stretch with it.
    let (stretch, thickness) = normalizing_map(seeds.map(|seed| points[seed]));
    let stretched: Vec<_> = points.iter().map(|&point| (stretch * point).as_vec3()).collect();
    let rounding = f64::from(f32::EPSILON * lower.abs().max(upper.abs()).max_element()) / thickness;
    let tolerance = FLATNESS.max(ROUNDING_MARGIN * rounding).min(MAX_TOLERANCE);
    let hull = grow(&stretched, seeds, tolerance).and_then(|(stretched_hull, chosen)| {
        let original_of = |vertex: &DVec3| {
            let index = chosen.iter().find(|&&index| stretched[index].as_dvec3() == *vertex)?;
            Some(points[*index])
        };
        let vertices: Option<Vec<_>> = stretched_hull.vertices.iter().map(original_of).collect();
        stretched_hull.with_vertices(&vertices?)
    });
    Ok((center, hull.ok_or(degenerate("its points lie too nearly in one plane"))?))
}

/// Returns the map that makes a tetrahedron about 1 across in every direction, and the tetrahedron's thickness.
fn normalizing_map([a, b, c, d]: [DVec3; 4]) -> (DMat3, f64) {
    let length = b - a;
    let width = (c - a).reject_from(length);
    let height = (d - a).project_onto(length.cross(width));
    let [x, y, z] =
        [length, width, length.cross(width).normalize() * height.length()].map(|side| side / side.length_squared());
    (DMat3::from_cols(x, y, z).transpose(), height.length().min(width.length()))
}

/// Grows a hull from the tetrahedron `seeds`. Returns it, with the indices of the points that went into it.
fn grow(points: &[Vec3], seeds: [usize; 4], tolerance: f64) -> Option<(Polytope, Vec<usize>)> {
    let mut hull = hull_of(seeds.map(|seed| points[seed]).into(), tolerance)?;
    let mut chosen = Vec::from(seeds);
    // How far a point stands out shrinks as the hull grows, so an old figure serves as a bound, and most
    // points are never measured again. The bits of a positive float sort as it does.
    let mut candidates: BinaryHeap<_> = (0..points.len()).map(|index| (u64::MAX, index)).collect();
    while hull.vertices.len() < MAX_VERTICES
        && chosen.len() < MAX_CHOSEN
        && let Some((_, index)) = candidates.pop()
    {
        let height = -hull.depth_of(points[index].as_dvec3());
        if height <= tolerance {
            continue;
        }
        if candidates.peek().is_some_and(|&(next, _)| next > height.to_bits()) {
            candidates.push((height.to_bits(), index));
            continue;
        }
        chosen.push(index);
        let grown = hull.vertices.iter().map(|vertex| vertex.as_vec3()).chain([points[index]]);
        hull = hull_of(grown.collect(), tolerance).unwrap_or(hull);
    }
    Some((hull, chosen))
}

/// Returns the whole hull of a few points. Where rounding spoils it, another order of the same points usually works.
fn hull_of(mut points: Vec<Vec3>, tolerance: f64) -> Option<Polytope> {
    (0..ORDERS_TO_TRY).find_map(|attempt| {
        points.rotate_right(attempt);
        points[1..].reverse();
        let (vertices, triangles) = triangles_of(&points)?;
        let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
        let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|i| i as usize)).collect();
        // `from_triangles` lets a vertex stand out by four times what it is given, which makes `tolerance` in all.
        Polytope::from_triangles(&vertices, &triangles, 0.25 * tolerance)
    })
}

/// Returns parry's hull of some points: its vertices, and its triangles counter-clockwise from outside.
pub fn triangles_of(points: &[Vec3]) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    // Points are converted by way of arrays, since parry's glam need not be ours.
    let points: Vec<_> = points.iter().map(|point| point.to_array().into()).collect();
    let (vertices, triangles) = parry3d::transformation::try_convex_hull(&points).ok()?;
    Some((vertices.iter().map(|vertex| vertex.to_array().into()).collect(), triangles))
}

/// Picks four points that span the others: an outermost point, the furthest from it, the furthest from their line, and
/// the furthest from their plane.
fn tetrahedron(points: &[DVec3], tolerance: f64) -> Result<[usize; 4]> {
    let furthest = |distance_of: &dyn Fn(DVec3) -> f64, cause| {
        let distances = points.iter().map(|&point| distance_of(point));
        match distances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, distance)) if distance > tolerance => Ok(index),
            _ => Err(degenerate(cause)),
        }
    };
    let a = furthest(&|p| p.length(), "its points coincide")?;
    let origin = points[a];
    let b = furthest(&|p| p.distance(origin), "its points coincide")?;
    let c = furthest(&|p| (p - origin).reject_from(points[b] - origin).length(), "its points lie on one line")?;
    let normal = (points[b] - origin).cross(points[c] - origin).normalize();
    let d = furthest(&|p| (p - origin).dot(normal).abs(), "its points lie in one plane")?;
    Ok([a, b, c, d])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};

    fn counts(points: &[Vec3]) -> (usize, usize, usize) {
        let (_, hull) = build(points).unwrap();
        (hull.vertices.len(), hull.faces.len(), hull.edges.len())
    }

    fn furthest_outside(points: &[Vec3]) -> f64 {
        let (center, hull) = build(points).unwrap();
        points.iter().map(|&point| -hull.depth_of((point - center).as_dvec3())).fold(0.0, f64::max)
    }

    #[test]
    fn a_lattice_of_points_gives_a_box_however_it_is_turned() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let turn = random_rotation(&mut rng);
            let lattice = (0..125).map(|i| turn * Vec3::new((i % 5) as f32, (i / 5 % 5) as f32 * 0.1, (i / 25) as f32));
            assert_eq!(counts(&lattice.collect::<Vec<_>>()), (8, 6, 12));
        }
    }

    #[test]
    fn a_prism_keeps_its_caps_whole() {
        let mut rng = fastrand::Rng::with_seed(2);
        for sides in [3, 6, 17, 40, 64] {
            for turn in [glam::Quat::IDENTITY, random_rotation(&mut rng), random_rotation(&mut rng)] {
                let angle = |i: usize| std::f32::consts::TAU * (i / 2) as f32 / sides as f32;
                let rim = (0..2 * sides).map(|i| turn * Vec3::new(angle(i).cos(), (i % 2) as f32, angle(i).sin()));
                assert_eq!(counts(&rim.collect::<Vec<_>>()), (2 * sides, sides + 2, 3 * sides));
            }
        }
    }

    #[test]
    fn a_ball_is_simplified_to_the_limit_and_stays_close() {
        let mut rng = fastrand::Rng::with_seed(3);
        let ball: Vec<_> = (0..20_000).map(|_| random_direction(&mut rng)).collect();
        assert_eq!(counts(&ball).0, MAX_VERTICES);
        // Even the best 128 vertices leave the unit ball standing out by about 0.02, and a greedy choice does worse.
        assert!(furthest_outside(&ball) < 0.05, "{}", furthest_outside(&ball));
    }

    #[test]
    fn a_cloud_under_the_limit_is_wrapped_whole() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..100 {
            let squash = Vec3::new(1.0, 10f32.powf(-3.0 * rng.f32()), 10f32.powf(-2.0 * rng.f32()));
            let turn = random_rotation(&mut rng);
            let cloud: Vec<_> = (0..rng.usize(5..60)).map(|_| turn * (random_direction(&mut rng) * squash)).collect();
            assert!(furthest_outside(&cloud) < 1e-4);
        }
    }
}
