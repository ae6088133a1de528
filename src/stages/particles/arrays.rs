//! What a set of particles holds on the GPU.

use wgpu::BufferUsages as Usages;

use crate::base::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Store, TextureBuffer};
use crate::particles::Set;
use crate::schema::{self, CONTACT_PLANES, NEIGHBOR_TEXELS};

const NEIGHBOR_BYTES: u64 = 16 * NEIGHBOR_TEXELS as u64;

#[derive(Clone)]
pub struct Arrays {
    pub capacity: u32,
    pub particles: Buffer,
    pub status: Buffer,
    pub normals: Buffer,
    pub(super) fabric_vertices: Buffer,
    pub(super) strands: Buffer,
    /// The sort's keys and values, then its spares. The first ranks survivors too.
    pub(super) lists: [Buffer; 4],
    pub(super) places: [TextureBuffer; 2],
    pub(super) particle_velocities: [TextureBuffer; 2],
    /// Between substeps it holds the survivors, which are as large.
    pub(super) contact_planes: TextureBuffer,
    pub(super) neighbors: TextureBuffer,
    pub bytes: u64,
}

/// The most particles that a set can have, and the limit that says so.
fn limit(gpu: &Gpu) -> (u64, &'static str) {
    let ((buffer, of_buffer), (sheet, of_sheet)) = (gpu.binding_limit(), gpu.texture_limit());
    (buffer / size_of::<schema::Particle>() as u64, of_buffer).min((sheet / NEIGHBOR_BYTES, of_sheet))
}

pub fn check_count(gpu: &Gpu, needed: u64) -> Result<u32> {
    let (most, limit) = limit(gpu);
    if needed > most {
        Err(Error::Limit { what: "particles in a set", needed, most, limit })
    } else {
        Ok(needed as u32)
    }
}

pub fn check_topology(gpu: &Gpu, set: &Set) -> Result<()> {
    let (bytes, limit) = gpu.binding_limit();
    let (needed, most) = (set.topology.strands.len() as u64, bytes / size_of::<schema::FabricLink>() as u64);
    if needed > most {
        Err(Error::Limit { what: "links and corners of a fabric", needed, most, limit })
    } else {
        Ok(())
    }
}

impl Arrays {
    /// Those that last from tick to tick.
    pub fn persistent(&self) -> [Store; 3] {
        [&self.particles, &self.status, &self.normals].map(|buffer| Store::Buffer(buffer.clone()))
    }

    /// With room for `needed`, and if they replace others, for half as many again as those if the device has the memory.
    pub fn new(gpu: &Gpu, set: &Set, needed: u32, old: Option<&Self>) -> Result<Self> {
        let wanted = old.map_or(0, |old| u64::from(old.capacity) * 3 / 2).min(limit(gpu).0);
        let needed = u64::from(needed).max(16);
        Self::with_room(gpu, set, wanted.max(needed), old).or_else(|_| Self::with_room(gpu, set, needed, old))
    }

    fn with_room(gpu: &Gpu, set: &Set, count: u64, old: Option<&Self>) -> Result<Self> {
        let bytes = std::cell::Cell::new(0);
        let counted = |size: u64| {
            bytes.set(bytes.get() + size);
            size
        };
        let shown = Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST | Usages::VERTEX;
        let searched = if set.matter.is_searched() { count } else { 0 };
        let sheet = |name, size: u64| gpu.texture_buffer(name, counted(size.max(16)));
        let list = |length: u64| gpu.buffer("particle list", counted(4 * length + 4), Usages::STORAGE);
        let status = || {
            gpu.lent_buffer("status", 4 * u64::from(schema::STATUS_WORDS), shown | Usages::UNIFORM | Usages::INDIRECT)
        };
        let topology = &set.topology;
        counted((size_of_val(&topology.fabric_vertices[..]) + size_of_val(&topology.strands[..])) as u64);
        Ok(Self {
            capacity: count as u32,
            particles: gpu.lent_buffer("particles", counted(count * size_of::<schema::Particle>() as u64), shown)?,
            status: old.map_or_else(status, |old| Ok(old.status.clone()))?,
            normals: gpu.lent_buffer("normals", counted(16 * topology.fabric_vertices.len().max(1) as u64), shown)?,
            fabric_vertices: gpu.upload("fabric_vertices", &topology.fabric_vertices, Usages::STORAGE)?,
            strands: gpu.upload("strands", &topology.strands, Usages::STORAGE)?,
            lists: [list(count)?, list(searched)?, list(searched)?, list(searched)?],
            places: [sheet("places", 16 * count)?, sheet("places", 16 * count)?],
            particle_velocities: [sheet("particle_velocities", 16 * count)?, sheet("particle_velocities", 16 * count)?],
            contact_planes: sheet("contact_planes", 16 * u64::from(CONTACT_PLANES) * count)?,
            neighbors: sheet("neighbors", NEIGHBOR_BYTES * searched)?,
            bytes: bytes.get(),
        })
    }
}
