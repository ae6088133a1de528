//! Finds where the pieces of a fracture touch, and so which of their faces are hidden.

use glam::{DVec3, Vec3};

use super::pattern::Bond;
use super::polyhedron::Polyhedron;
use crate::shape::Mesh;

/// A touch is no bond if its area is under this fraction of the smaller piece's surface. Such a sliver would bear next
/// to nothing, and would have its body tested for breaking under the least load.
const SLIVER: f64 = 4e-3;
/// A touch lies in a face if the cosine between their normals is over this.
const IN_FACE_COSINE: f64 = 0.999;

/// Where each two pieces overlap, once one of them has been grown by `gap`.
pub fn touches(solids: &[Polyhedron], gap: f64) -> Vec<Bond> {
    let bounds: Vec<_> = solids.iter().map(Polyhedron::bounds).collect();
    let mut touches = Vec::new();
    for second in 0..solids.len() {
        for first in (0..second).filter(|&first| bounds[first].is_within(gap, bounds[second])) {
            if let Some((area, center, normal)) = touch(&solids[first], &solids[second], gap) {
                let pieces = [first as u32, second as u32];
                touches.push(Bond { pieces, area: area as f32, center: center.as_vec3(), normal: normal.as_vec3() });
            }
        }
    }
    touches
}

/// The area, the centre and the normal of an overlap. It is usually a thin plate, whose area is half its surface.
fn touch(first: &Polyhedron, second: &Polyhedron, gap: f64) -> Option<(f64, DVec3, DVec3)> {
    let is_beyond = |normal: DVec3, height: f64| first.corners().all(|corner| normal.dot(corner) > height);
    if second.faces.iter().any(|face| is_beyond(face.normal, face.height() + gap)) {
        return None;
    }
    let mut overlap = first.clone();
    for face in &second.faces {
        overlap.clip(face.normal, face.height() + gap);
    }
    let measures: Vec<_> = overlap.faces.iter().map(|face| (face.area_and_center(), face.normal)).collect();
    let surface: f64 = measures.iter().map(|&((area, _), _)| area).sum();
    let center = measures.iter().map(|&((area, center), _)| center * area).sum::<DVec3>() / surface;
    let &(_, normal) = measures.iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    let middle_of = |solid: &Polyhedron| solid.corners().sum::<DVec3>() / solid.corners().count() as f64;
    let outward = normal * normal.dot(middle_of(second) - middle_of(first)).signum();
    (surface > 0.0).then_some((0.5 * surface, center, outward))
}

pub fn without_slivers(mut touches: Vec<Bond>, solids: &[Polyhedron]) -> Vec<Bond> {
    let surfaces: Vec<f64> = solids.iter().map(Polyhedron::surface_area).collect();
    let mut largest = vec![0.0_f32; solids.len()];
    for touch in &touches {
        for piece in touch.pieces {
            largest[piece as usize] = touch.area.max(largest[piece as usize]);
        }
    }
    // A thin piece is mostly surface, so a touch also counts if it is among the larger ones of a piece.
    let is_bond_of = |piece: u32, area: f64| {
        let is_among_largest = area > 0.1 * f64::from(largest[piece as usize]);
        area > SLIVER * surfaces[piece as usize] * if is_among_largest { 0.1 } else { 1.0 }
    };
    touches.retain(|touch| touch.pieces.into_iter().any(|piece| is_bond_of(piece, touch.area.into())));
    touches
}

/// The triangles of a piece, from its `center`. A face is an inner one if other pieces cover most of it.
pub fn outer_and_inner_faces(piece: usize, solid: &Polyhedron, center: Vec3, touches: &[Bond]) -> [Mesh; 2] {
    let own: Vec<Bond> = touches.iter().filter_map(|touch| touch.seen_from(piece as u32)).collect();
    let mut meshes = [Mesh::default(), Mesh::default()];
    for face in &solid.faces {
        let in_face = own.iter().filter(|touch| touch.normal.as_dvec3().dot(face.normal) > IN_FACE_COSINE);
        let covered: f32 = in_face.map(|touch| touch.area).sum();
        let mesh = &mut meshes[usize::from(f64::from(covered) > 0.5 * face.area_and_center().0)];
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(face.corners.iter().map(|corner| corner.as_vec3() - center));
        mesh.triangles.extend((2..face.corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
    }
    meshes
}
