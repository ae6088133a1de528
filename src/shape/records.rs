//! A convex core as the GPU reads it: a run of [`PoolRecord`]s in four sections.
//!
//! | section | vector | data |
//! | --- | --- | --- |
//! | vertices | the position | |
//! | faces | the normal | 16 bits each: its first corner, and how many |
//! | edges, first of two | the direction | a byte each: tail, head, left face, right face |
//! | edges, second of two | the middle of the arc between its faces' normals | the cosine of half that arc |
//! | corners | the position, face by face | |
//!
//! shaders/geometry/convex.wgsl reads them.

use glam::{DVec3, Vec3};

use super::polytope::{Edge, Face, Polytope};
use crate::schema::{PoolRecord, ShapeKind, UNIT_TRIANGLE};

/// The first records of the unit segment and the unit cube in [`shared`]. A sphere's core is the segment's first
/// vertex, scaled to nothing.
const UNIT_SEGMENT: u32 = 0;
const UNIT_CUBE: u32 = 4;

/// Where a core's records are in the geometry pool.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub first: u32,
    /// The numbers of its vertices, faces and edges, in one byte, one byte and two bytes.
    pub size: u32,
}

const fn packed_size(vertices: usize, faces: usize, edges: usize) -> u32 {
    (vertices | faces << 8 | edges << 16) as u32
}

fn record(vector: DVec3, data: u32) -> PoolRecord {
    PoolRecord { vector: vector.as_vec3(), data }
}

impl Core {
    pub fn of(polytope: &Polytope, first: u32) -> Self {
        Self { first, size: packed_size(polytope.vertices.len(), polytope.faces.len(), polytope.edges.len()) }
    }

    /// Returns the core among the [`shared`] records that a sphere, a capsule or a box scales.
    pub fn shared(kind: ShapeKind) -> Self {
        match kind {
            ShapeKind::Sphere => Self { first: UNIT_SEGMENT, size: packed_size(1, 0, 0) },
            ShapeKind::Capsule => Self { first: UNIT_SEGMENT, size: packed_size(2, 0, 1) },
            _ => Self { first: UNIT_CUBE, size: packed_size(8, 6, 12) },
        }
    }
}

/// Returns the records that every world's geometry pool starts with: a unit segment, a unit cube and a unit triangle.
pub fn shared() -> Vec<PoolRecord> {
    // The segment has no faces, and its edge has the whole circle for its arc.
    let mut records = vec![
        record(DVec3::NEG_Y, 0),
        record(DVec3::Y, 0),
        record(DVec3::Y, u32::from_le_bytes([0, 1, 0, 0])),
        record(DVec3::ZERO, (-1.0_f32).to_bits()),
    ];
    assert_eq!(records.len(), UNIT_CUBE as usize);
    records.extend(encode(&Polytope::cuboid(Vec3::ONE)));

    // The triangle's two faces look opposite ways, so its edges have no proper arcs. No kernel asks for them.
    let face = |normal, corners: [usize; 3]| Face { normal, corners: corners.into() };
    let triangle = Polytope {
        vertices: vec![DVec3::ZERO, DVec3::X, DVec3::Y],
        faces: vec![face(DVec3::Z, [0, 1, 2]), face(DVec3::NEG_Z, [0, 2, 1])],
        edges: (0..3).map(|tail| Edge { tail, head: (tail + 1) % 3, left: 0, right: 1 }).collect(),
    };
    assert_eq!(records.len(), UNIT_TRIANGLE as usize);
    records.extend(encode(&triangle));
    records
}

/// Returns how many records [`encode`] makes. Each edge has two of its own, and accounts for two corners.
pub fn count(polytope: &Polytope) -> u32 {
    (polytope.vertices.len() + polytope.faces.len() + 4 * polytope.edges.len()) as u32
}

pub fn encode(polytope: &Polytope) -> Vec<PoolRecord> {
    let Polytope { vertices, faces, edges } = polytope;
    let mut records: Vec<_> = vertices.iter().map(|&vertex| record(vertex, 0)).collect();
    let mut first_corner = 0;
    for face in faces {
        records.push(record(face.normal, (first_corner | face.corners.len() << 16) as u32));
        first_corner += face.corners.len();
    }
    for edge in edges {
        let indices = [edge.tail, edge.head, edge.left, edge.right].map(|index| index as u8);
        let left = faces[edge.left].normal;
        let middle = (left + faces[edge.right].normal).normalize_or_zero();
        records.push(record((vertices[edge.head] - vertices[edge.tail]).normalize(), u32::from_le_bytes(indices)));
        records.push(record(middle, (middle.dot(left) as f32).to_bits()));
    }
    records.extend(faces.iter().flat_map(|face| &face.corners).map(|&corner| record(vertices[corner], 0)));
    records
}
