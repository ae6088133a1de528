//! Approximate convex decomposition of a closed mesh, by parry's V-HACD.

use std::collections::HashMap;

use glam::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::{Geometry, Mesh, hull};
use crate::base::check;
use crate::base::error::{Error, Result};

const MAX_PARTS: u32 = 64;

impl Geometry {
    /// Approximates a closed mesh by at most `max_parts` convex hulls. `max_parts` must be from 1 to 64. Give one body
    /// all the hulls as its shapes, to make a concave body that can be dynamic. This takes about a second. It needs no
    /// world, so you can call it on any thread.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// # let mesh = Mesh::new(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
    /// let mut body = Body::dynamic();
    /// for part in Geometry::convex_decomposition(&mesh, 16)? {
    ///     body = body.with(Shape::new(world.add_geometry(part)?));
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn convex_decomposition(mesh: &Mesh, max_parts: u32) -> Result<Vec<Self>> {
        check::within("max_parts", max_parts, 1..=MAX_PARTS)?;
        mesh.check()?;
        let (vertices, triangles) = mesh.welded();
        // This refuses a flat mesh, which V-HACD could not turn into voxels.
        let whole = Self::convex_hull(vertices.iter().copied())?;
        if max_parts == 1 {
            return Ok(vec![whole]);
        }
        let points: Vec<_> = vertices.iter().map(|vertex| vertex.to_array().into()).collect();
        let parameters = VHACDParameters { max_convex_hulls: max_parts, ..VHACDParameters::default() };
        let clouds = VHACD::decompose(&parameters, &points, &triangles, true)
            .compute_primitive_intersections(&points, &triangles);
        let pieces =
            clouds.iter().map(|cloud| Piece::around(cloud.iter().map(|point| point.to_array().into()).collect()));
        let mut hulls = Vec::new();
        for piece in merge_cheapest(pieces.collect(), max_parts as usize) {
            match Self::convex_hull(piece.vertices) {
                // A flat piece has no volume, so it is left out.
                Err(Error::DegenerateHull { .. }) => {}
                hull => hulls.push(hull?),
            }
        }
        Ok(if hulls.is_empty() { vec![whole] } else { hulls })
    }
}

/// A convex piece of the mesh.
struct Piece {
    vertices: Vec<Vec3>,
    volume: f32,
}

impl Piece {
    /// Takes the convex hull of some points. If they have none, the piece keeps them all and has no volume.
    fn around(points: Vec<Vec3>) -> Self {
        let hull = if points.len() > 3 { hull::triangles_of(&points) } else { None };
        let (vertices, triangles) = hull.unwrap_or((points, Vec::new()));
        let tetrahedron_volume = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize] - vertices[0]);
            a.dot(b.cross(c)).abs() / 6.0
        };
        Self { volume: triangles.iter().map(tetrahedron_volume).sum(), vertices }
    }

    fn merged_with(&self, other: &Self) -> Self {
        Self::around([&self.vertices[..], &other.vertices].concat())
    }
}

/// V-HACD may make more pieces than it was asked for. This merges the two whose hull adds least volume, until there are
/// few enough.
fn merge_cheapest(mut pieces: Vec<Piece>, max_pieces: usize) -> Vec<Piece> {
    // Costs are cached by the pieces' ids. A merged piece gets a new id, so no cost goes stale.
    let mut ids: Vec<usize> = (0..pieces.len()).collect();
    let mut next_id = pieces.len();
    let mut costs = HashMap::new();
    while pieces.len() > max_pieces {
        let mut least_cost = f32::INFINITY;
        let mut cheapest = [0, 1];
        for (j, b) in pieces.iter().enumerate() {
            for (i, a) in pieces[..j].iter().enumerate() {
                let added_volume = || a.merged_with(b).volume - a.volume - b.volume;
                let cost = *costs.entry([ids[i], ids[j]]).or_insert_with(added_volume);
                if cost < least_cost {
                    least_cost = cost;
                    cheapest = [i, j];
                }
            }
        }
        let [kept, removed] = cheapest;
        let removed_piece = pieces.remove(removed);
        ids.remove(removed);
        pieces[kept] = pieces[kept].merged_with(&removed_piece);
        ids[kept] = next_id;
        next_id += 1;
    }
    pieces
}
