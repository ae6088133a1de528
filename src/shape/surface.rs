//! The triangles that a geometry is drawn with.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::{CookedShape, Polytope, hull};
use crate::schema::ShapeKind;

/// The divisions of a rounded surface, from pole to pole and around its axis.
const RINGS: u32 = 10;
const SEGMENTS: u32 = 20;

/// A position in the frame of the geometry's core, and a normal.
pub type Vertex = [Vec3; 2];

/// The surface of a geometry as a mesh to draw, in the geometry's own frame. [`GeometryRef::surface`] makes one.
///
/// [`GeometryRef::surface`]: crate::GeometryRef::surface
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// The position of each vertex. A corner of several flat faces has a vertex for each of them.
    pub positions: Vec<Vec3>,
    /// The outward unit normal of each vertex.
    pub normals: Vec<Vec3>,
    /// The vertices of each triangle, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl SurfaceMesh {
    pub(crate) fn new(cooked: &CookedShape, is_planar: bool) -> Self {
        let mut mesh = Self::default();
        let mut indices = HashMap::new();
        for corners in closed_skin(cooked).unwrap_or_else(|| triangles(cooked)).as_chunks::<3>().0 {
            let corners = corners.map(|vertex| {
                let [position, normal] = smoothed(cooked, vertex);
                let position = cooked.center + cooked.rotation * position;
                if is_planar { [position.with_z(0.0), Vec3::Z] } else { [position, cooked.rotation * normal] }
            });
            // This leaves out the triangles without area at a ball's poles, and all but the front of a planar shape.
            let [a, b, c] = corners.map(|[position, _]| position.as_dvec3());
            if (b - a).cross(c - a).dot(corners.iter().map(|[_, normal]| normal.as_dvec3()).sum()) <= 0.0 {
                continue;
            }
            let triangle = corners.map(|[position, normal]| {
                let bits = [position, normal].map(|vector| vector.to_array().map(f32::to_bits));
                *indices.entry(bits).or_insert_with(|| {
                    mesh.positions.push(position);
                    mesh.normals.push(normal);
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }
}

/// The surface of a rounded polytope in one layer. [`triangles`] lays its faces over a rounded body, which is quicker,
/// and looks the same unless it is transparent. This is the convex hull of those same vertices.
fn closed_skin(cooked: &CookedShape) -> Option<Vec<Vertex>> {
    if cooked.kind.is_round() || cooked.radius == 0.0 {
        return None;
    }
    let vertices = triangles(cooked);
    let mut positions: Vec<_> = vertices.iter().map(|&[position, _]| position).collect();
    positions.sort_unstable_by_key(|position| position.to_array().map(f32::to_bits));
    positions.dedup();
    let (corners, faces) = hull::triangles_of(&positions)?;
    // The hull's corners are the same points, but for rounding.
    let nearest = |corner: &Vec3| {
        vertices
            .iter()
            .copied()
            .min_by(|[a, _], [b, _]| a.distance_squared(*corner).total_cmp(&b.distance_squared(*corner)))
    };
    let corners = corners.iter().map(nearest).collect::<Option<Vec<_>>>()?;
    Some(faces.as_flattened().iter().map(|&index| corners[index as usize]).collect())
}

/// Gives a vertex a unit normal. On the side of a cylinder or a cone it is that of the true surface, not of the facet.
fn smoothed(cooked: &CookedShape, [position, normal]: Vertex) -> Vertex {
    let normal = normal.as_dvec3().normalize_or_zero().as_vec3();
    let from_axis = (position - normal * cooked.radius).with_y(0.0);
    // The apex of a cone is on the axis, and has no true normal.
    if cooked.kind != ShapeKind::Revolved || from_axis.length() < 0.5 * cooked.extent.x {
        return [position, normal];
    }
    [position, from_axis.normalize() * normal.with_y(0.0).length() + Vec3::Y * normal.y]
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
