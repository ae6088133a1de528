//! Convex hulls, simplified to the vertex limit.
//!
//! The hull grows from a tetrahedron by whichever point stands furthest outside it. Stopping at the limit
//! simplifies it, and stopping at the tolerance leaves out the near-duplicates that break hull algorithms.

use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};

use super::Polytope;
use crate::{Error, Result, check};

pub const MAX_VERTICES: usize = 128;
/// Relative to the size of the hull, what counts as lying in a plane.
const FLATNESS: f64 = 2e-5;

fn degenerate(cause: &'static str) -> Error {
    Error::DegenerateHull { cause }
}

/// The hull about the centre of its box, and that centre.
pub fn build(points: &[Vec3]) -> Result<(Vec3, Polytope)> {
    if points.len() < 4 {
        return Err(degenerate("it needs at least 4 points"));
    }
    let (lower, upper) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(lo, hi), &p| (lo.min(p), hi.max(p)));
    let center = lower.midpoint(upper);
    let points: Vec<_> = points.iter().map(|&point| point - center).collect();
    let size = (upper - lower).max_element();
    let tolerance = FLATNESS * f64::from(size);
    let mut hull = Hull::of(&tetrahedron(&points, tolerance)?, tolerance)
        .ok_or(degenerate("its points lie too nearly in one plane"))?;
    check::size("hull size", size)?;

    // How far a point stands out only shrinks as the hull grows, so an old figure is a bound, and most
    // points are never measured again. The bits of a positive float sort as it does.
    let mut candidates: BinaryHeap<_> = (0..points.len()).map(|index| (u64::MAX, index)).collect();
    let mut attempts = 0;
    while let Some((_, index)) = candidates.pop() {
        if hull.polytope.vertices.len() == MAX_VERTICES || attempts == 4 * MAX_VERTICES {
            break;
        }
        let height = -hull.polytope.depth_of(points[index].as_dvec3());
        if height <= tolerance {
            continue;
        }
        if candidates.peek().is_some_and(|&(next, _)| next > height.to_bits()) {
            candidates.push((height.to_bits(), index));
            continue;
        }
        attempts += 1;
        hull = hull.with(points[index], tolerance).unwrap_or(hull);
    }
    Ok((center, hull.polytope))
}

struct Hull {
    polytope: Polytope,
}

impl Hull {
    fn of(points: &[Vec3], tolerance: f64) -> Option<Self> {
        let (vertices, triangles) = triangles_of(points)?;
        let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
        let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|i| i as usize)).collect();
        Some(Self { polytope: Polytope::from_triangles(&vertices, &triangles, 0.25 * tolerance)? })
    }

    /// Where rounding spoils the hull, another order of the same points usually does not.
    fn with(&self, point: Vec3, tolerance: f64) -> Option<Self> {
        let mut points: Vec<_> = self.polytope.vertices.iter().map(|vertex| vertex.as_vec3()).chain([point]).collect();
        (0..4).find_map(|_| {
            points.rotate_right(1);
            points[1..].reverse();
            Self::of(&points, tolerance)
        })
    }
}

/// The hull's vertices, and its triangles counter-clockwise from outside.
fn triangles_of(points: &[Vec3]) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    // By way of arrays, since parry's glam need not be ours.
    let points: Vec<_> = points.iter().map(|point| point.to_array().into()).collect();
    let (vertices, triangles) = parry3d::transformation::try_convex_hull(&points).ok()?;
    Some((vertices.iter().map(|vertex| vertex.to_array().into()).collect(), triangles))
}

/// Four points that span the others.
fn tetrahedron(points: &[Vec3], tolerance: f64) -> Result<[Vec3; 4]> {
    let furthest = |distance: &dyn Fn(DVec3) -> f64, cause| {
        let measured = points.iter().map(|point| (distance(point.as_dvec3()), point.as_dvec3()));
        let best = measured.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > tolerance);
        best.map(|best| best.1).ok_or(degenerate(cause))
    };
    let a = furthest(&|p| p.length(), "its points coincide")?;
    let b = furthest(&|p| p.distance(a), "its points coincide")?;
    let c = furthest(&|p| (p - a).reject_from(b - a).length(), "its points lie on one line")?;
    let normal = (b - a).cross(c - a).normalize();
    let d = furthest(&|p| (p - a).dot(normal).abs(), "its points lie in one plane")?;
    Ok([a, b, c, d].map(|point| point.as_vec3()))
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
        assert!(furthest_outside(&ball) < 0.04);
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
