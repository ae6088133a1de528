//! The edges that a geometry is drawn with.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::Vec3;

use crate::shape::surface::Vertex;

/// Two triangles lie in one flat face if the cosine between their normals is at least this.
const FLAT_COSINE: f32 = 0.9999;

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
