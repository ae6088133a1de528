//! The triangles and the edges that a geometry is drawn with.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::schema::SHAPE_CAPSULE;
use crate::shape::{CookedShape, Polytope};

const RINGS: u32 = 10;
const SEGMENTS: u32 = 20;

/// A position in the core's frame, and a normal.
pub type Vertex = [Vec3; 2];

/// Two vertices each, for the edges that are not within a flat face.
pub fn edges(triangles: &[Vertex]) -> Vec<Vertex> {
    let mut edges = BTreeMap::new();
    for &[[a, _], [b, _], [c, _]] in triangles.as_chunks().0 {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for ends in [[a, b], [b, c], [c, a]] {
            let mut key = ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
            key.sort_unstable();
            let (_, first, is_crease) = edges.entry(key).or_insert((ends, None::<Vec3>, true));
            *is_crease = first.replace(normal).is_none_or(|first| first.dot(normal) < 0.9999);
        }
    }
    edges
        .into_values()
        .filter(|&(_, _, is_crease)| is_crease)
        .flat_map(|(ends, ..)| ends.map(|end| [end, Vec3::Y]))
        .collect()
}

pub fn triangles(cooked: &CookedShape) -> Vec<Vertex> {
    if let Some(level) = &cooked.concave {
        let face = |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| [corner - cooked.center, (b - a).cross(c - a)]);
        let sides =
            |[a, b, c]: [Vec3; 3]| [[a, b, c], [a, c, b]].into_iter().take(1 + usize::from(level.is_two_sided()));
        return level.triangles().flat_map(|(_, corners)| sides(corners)).flat_map(face).collect();
    }
    if cooked.kind <= SHAPE_CAPSULE {
        return rounded(&[-cooked.extent, cooked.extent], cooked.radius);
    }
    let core = cooked.hull.clone().unwrap_or_else(|| Polytope::cuboid(cooked.extent).into());
    let corners: Vec<_> = core.vertices.iter().map(|vertex| vertex.as_vec3()).collect();
    let mut vertices = if cooked.radius > 0.0 { rounded(&corners, cooked.radius) } else { Vec::new() };
    for face in &core.faces {
        let normal = face.normal.as_vec3();
        vertices.extend(face.triangles().flatten().map(|corner| [corners[corner] + normal * cooked.radius, normal]));
    }
    vertices
}

/// A globe, each of whose points is moved out to the corner that lies furthest its way.
fn rounded(corners: &[Vec3], radius: f32) -> Vec<Vertex> {
    let vertex = |(ring, segment): (u32, u32)| {
        // Rings straddle the equator and segments the axes, where the furthest corner changes.
        let (spread, height) = (PI * (ring as f32 - 0.5) / RINGS as f32).clamp(0.0, PI).sin_cos();
        let (z, x) = (TAU * ((segment % SEGMENTS) as f32 + 0.5) / SEGMENTS as f32).sin_cos();
        let normal = Vec3::new(spread * x, height, spread * z);
        let corner = corners.iter().copied().max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        [corner.unwrap_or_default() + normal * radius, normal]
    };
    let quads = (0..=RINGS).flat_map(|ring| (0..SEGMENTS).map(move |segment| (ring, segment)));
    quads
        .flat_map(|(r, s)| [(r, s), (r, s + 1), (r + 1, s), (r + 1, s), (r, s + 1), (r + 1, s + 1)])
        .map(vertex)
        .collect()
}
