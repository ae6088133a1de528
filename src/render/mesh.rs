//! The triangles and the edges that a geometry is drawn with.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::shape::{CookedShape, Polytope};

/// The divisions of a rounded surface, from pole to pole and around its axis.
const RINGS: u32 = 10;
const SEGMENTS: u32 = 20;
/// Two triangles lie in one flat face if the cosine between their normals is at least this.
const FLAT_COSINE: f32 = 0.9999;

/// A position in the frame of the geometry's core, and a normal.
pub type Vertex = [Vec3; 2];

struct Edge {
    ends: [Vec3; 2],
    /// The normal of the last triangle that was found to have this edge.
    normal: Vec3,
    /// Whether the edge is a border or a crease, and so is drawn.
    is_visible: bool,
}

/// The edges of a list of triangles that do not lie within a flat face, as two vertices each.
pub fn edges(triangles: &[Vertex]) -> Vec<Vertex> {
    let mut edges = BTreeMap::new();
    for &[[a, _], [b, _], [c, _]] in triangles.as_chunks().0 {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for ends in [[a, b], [b, c], [c, a]] {
            match edges.entry(edge_key(ends)) {
                Entry::Vacant(entry) => {
                    entry.insert(Edge { ends, normal, is_visible: true });
                }
                Entry::Occupied(entry) => {
                    let edge = entry.into_mut();
                    edge.is_visible = edge.normal.dot(normal) < FLAT_COSINE;
                    edge.normal = normal;
                }
            }
        }
    }
    // Lines are not lit, so any normal will do.
    let visible = edges.into_values().filter(|edge| edge.is_visible);
    visible.flat_map(|edge| edge.ends.map(|end| [end, Vec3::Y])).collect()
}

/// The bits of an edge's ends, the same in either direction. Adding zero turns -0.0 into 0.0.
fn edge_key(ends: [Vec3; 2]) -> [[u32; 3]; 2] {
    let mut key = ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
    key.sort_unstable();
    key
}

/// The surface of a geometry, as three vertices for each triangle. The normals need not have unit length.
pub fn triangles(cooked: &CookedShape) -> Vec<Vertex> {
    if let Some(concave) = &cooked.concave {
        let flat = |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| [corner - cooked.center, (b - a).cross(c - a)]);
        let mut vertices = Vec::new();
        for (_, [a, b, c]) in concave.triangles() {
            vertices.extend(flat([a, b, c]));
            if concave.is_two_sided() {
                vertices.extend(flat([a, c, b]));
            }
        }
        return vertices;
    }
    if cooked.kind.is_round() {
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

/// The surface of a convex core that is grown by `radius`. It is a sphere, each of whose vertices is moved out to the
/// corner of the core that lies furthest along its normal.
fn rounded(corners: &[Vec3], radius: f32) -> Vec<Vertex> {
    let vertex = |ring: u32, segment: u32| {
        // The half steps make quads straddle the equator and the axes, where the furthest corner changes.
        let (spread, height) = (PI * (ring as f32 - 0.5) / RINGS as f32).clamp(0.0, PI).sin_cos();
        let (z, x) = (TAU * ((segment % SEGMENTS) as f32 + 0.5) / SEGMENTS as f32).sin_cos();
        let normal = Vec3::new(spread * x, height, spread * z);
        let corner = corners.iter().copied().max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        [corner.unwrap_or_default() + normal * radius, normal]
    };
    let mut vertices = Vec::new();
    for ring in 0..=RINGS {
        for segment in 0..SEGMENTS {
            let upper = [vertex(ring, segment), vertex(ring, segment + 1)];
            let lower = [vertex(ring + 1, segment), vertex(ring + 1, segment + 1)];
            vertices.extend([upper[0], upper[1], lower[0], lower[0], upper[1], lower[1]]);
        }
    }
    vertices
}
