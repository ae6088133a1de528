//! One frame of the surface of every fluid, as a binary PLY file.

use std::collections::HashMap;

use super::sample::SampledSet;
use crate::base::error::Result;
use crate::render::{FluidMesh, MeshSource};
use crate::world::World;

const FLOATS: [&str; 6] = ["x", "y", "z", "nx", "ny", "nz"];

/// Encodes the frame that lies `alpha` of the way from `sets` to `next`. Triangles share their vertices.
pub fn encode(
    mesh: &mut FluidMesh,
    world: &World,
    [sets, next]: [&[SampledSet]; 2],
    alpha: f64,
    time: f64,
) -> Result<Vec<u8>> {
    let mut vertex_bytes = Vec::new();
    let mut face_bytes = Vec::new();
    let mut indices = HashMap::new();
    let mut faces = 0;
    for set in sets.iter().filter(|set| set.is_fluid) {
        let particles: Vec<_> = set.particles_toward(next, alpha).collect();
        let source = MeshSource::uploaded(world.gpu(), &particles, 2.0 * set.radius)?;
        for corners in mesh.read_triangles(world, &source)? {
            faces += 1;
            face_bytes.push(3);
            for vertex in corners {
                let next_index = indices.len() as u32;
                let index =
                    *indices.entry((set.id, vertex.position.to_array().map(f32::to_bits))).or_insert(next_index);
                face_bytes.extend(index.to_le_bytes());
                if index == next_index {
                    let position = (set.origin + vertex.position.as_dvec3()).as_vec3();
                    vertex_bytes
                        .extend([position, vertex.normal].iter().flat_map(|v| v.to_array()).flat_map(f32::to_le_bytes));
                    vertex_bytes.extend(set.id.index().to_le_bytes());
                }
            }
        }
    }
    let floats = FLOATS.map(|name| format!("property float {name}\n")).concat();
    let header = format!(
        "ply\nformat binary_little_endian 1.0\ncomment time {time}\nelement vertex {}\n{floats}property uint set\n\
         element face {faces}\nproperty list uchar uint vertex_indices\nend_header\n",
        indices.len()
    );
    Ok([header.into_bytes(), vertex_bytes, face_bytes].concat())
}
