//! One frame of every set of particles, as a binary PLY file.

use super::sample::SampledSet;

const FLOATS: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "radius"];

/// Encodes the frame that lies `alpha` of the way from `sets` to `next`.
pub fn encode(sets: &[SampledSet], next: &[SampledSet], alpha: f64, time: f64) -> Vec<u8> {
    let vertices: usize = sets.iter().map(|set| set.particles.len()).sum();
    let faces: usize = sets.iter().map(|set| set.triangles.len()).sum();
    let floats = FLOATS.map(|name| format!("property float {name}\n")).concat();
    let mut bytes = format!(
        "ply\nformat binary_little_endian 1.0\ncomment time {time}\nelement vertex {vertices}\n{floats}\
         property uint id\nproperty uint set\nelement face {faces}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    .into_bytes();
    for set in sets {
        for particle in set.particles_toward(next, alpha) {
            let position = (set.origin + particle.position.as_dvec3()).as_vec3();
            let numbers = [position, particle.velocity].into_iter().flat_map(|v| v.to_array());
            bytes.extend(numbers.chain([set.radius]).flat_map(f32::to_le_bytes));
            bytes.extend([particle.id, set.id.index()].into_iter().flat_map(u32::to_le_bytes));
        }
    }
    let mut first = 0;
    for set in sets {
        for corners in set.triangles.iter() {
            bytes.push(3);
            bytes.extend(corners.iter().flat_map(|corner| (first + corner).to_le_bytes()));
        }
        first += set.particles.len() as u32;
    }
    bytes
}
