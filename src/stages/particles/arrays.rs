//! The memory that a set of particles holds on the GPU.

use wgpu::BufferUsages as Usages;

use crate::base::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Store, TextureBuffer};
use crate::particles::Set;
use crate::schema::{self, CONTACT_PLANES, NEIGHBOR_TEXELS, STATUS_WORDS};

const WORD_BYTES: u64 = size_of::<u32>() as u64;
/// The size of a texel, and so of a particle's position or velocity, a contact plane, or a fabric's normal.
const VECTOR_BYTES: u64 = size_of::<[f32; 4]>() as u64;
const PARTICLE_BYTES: u64 = size_of::<schema::Particle>() as u64;
const NEIGHBOR_BYTES: u64 = VECTOR_BYTES * NEIGHBOR_TEXELS as u64;
const MIN_CAPACITY: u64 = 16;

/// The usage of the arrays that a renderer may bind, and that snapshots and rollbacks copy.
const DRAWABLE: Usages = Usages::STORAGE.union(Usages::COPY_SRC).union(Usages::COPY_DST).union(Usages::VERTEX);

/// One set's arrays. A clone shares them.
#[derive(Clone)]
pub struct Arrays {
    pub capacity: u32,
    pub particles: Buffer,
    /// The arguments of an indirect draw, which include the number of particles, and then the set's other counts.
    pub status: Buffer,
    /// The normal at each vertex of a fabric.
    pub normals: Buffer,
    /// This is a texture because the kernels that read it have no storage binding to spare.
    pub(super) fabric_vertices: TextureBuffer,
    /// The links of a fabric's particles, and the triangles that each is a corner of.
    pub(super) strands: Buffer,
    /// The keys and the values of the sort by grid bucket.
    pub(super) sort_lists: [Buffer; 2],
    /// The lists that the sort moves those to and back from.
    pub(super) spare_lists: [Buffer; 2],
    /// A ping-pong pair.
    pub(super) positions: [TextureBuffer; 2],
    /// A ping-pong pair.
    pub(super) velocities: [TextureBuffer; 2],
    /// The planes that each particle may touch in a substep. While dead particles are removed, the survivors are set
    /// aside here instead, since a `Particle` takes as many bytes as its planes.
    pub(super) contact_planes: TextureBuffer,
    pub(super) neighbors: TextureBuffer,
    /// The size of the arrays together, for statistics.
    pub bytes: u64,
}

/// Returns the most particles that a set can have, and the name of the device's limit that says so.
fn limit(gpu: &Gpu) -> (u64, &'static str) {
    let (buffer_bytes, buffer_limit) = gpu.binding_limit();
    let (texture_bytes, texture_limit) = gpu.texture_limit();
    (buffer_bytes / PARTICLE_BYTES, buffer_limit).min((texture_bytes / NEIGHBOR_BYTES, texture_limit))
}

/// Refuses more particles than one set can hold on this device.
pub fn check_count(gpu: &Gpu, needed: u64) -> Result<u32> {
    let (most, limit) = limit(gpu);
    if needed > most {
        return Err(Error::Limit { what: "particles in a set", needed, most, limit });
    }
    Ok(needed as u32)
}

/// Refuses a fabric whose topology does not fit one binding.
pub fn check_topology(gpu: &Gpu, set: &Set) -> Result<()> {
    let (bytes, limit) = gpu.binding_limit();
    let needed = set.topology.strands.len() as u64;
    let most = bytes / size_of::<schema::FabricLink>() as u64;
    if needed > most {
        return Err(Error::Limit { what: "links and corners of a fabric", needed, most, limit });
    }
    Ok(())
}

impl Arrays {
    /// Allocates arrays for at least `needed` particles. If they replace `old` ones, they are half as large again as
    /// those, provided that the device has the memory.
    pub fn new(gpu: &Gpu, set: &Set, needed: u32, old: Option<&Self>) -> Result<Self> {
        let needed = u64::from(needed).max(MIN_CAPACITY);
        let wanted = old.map_or(0, |old| u64::from(old.capacity) * 3 / 2).min(limit(gpu).0);
        Self::with_capacity(gpu, set, wanted.max(needed), old).or_else(|_| Self::with_capacity(gpu, set, needed, old))
    }

    fn with_capacity(gpu: &Gpu, set: &Set, capacity: u64, old: Option<&Self>) -> Result<Self> {
        let topology = &set.topology;
        let searched = if set.matter.is_searched() { capacity } else { 0 };
        let mut allocator = Allocator { gpu, bytes: size_of_val(&topology.strands[..]) as u64 };
        let fabric_vertices =
            allocator.texture("fabric_vertices", size_of_val(&topology.fabric_vertices[..]) as u64)?;
        Store::Texture(fabric_vertices.clone()).write(gpu, &topology.fabric_vertices)?;
        Ok(Self {
            capacity: capacity as u32,
            particles: allocator.drawable("particles", capacity * PARTICLE_BYTES)?,
            // The status does not grow, and the new arrays take over its counts.
            status: match old {
                Some(old) => old.status.clone(),
                None => new_status(gpu)?,
            },
            normals: allocator.drawable("normals", VECTOR_BYTES * topology.fabric_vertices.len().max(1) as u64)?,
            fabric_vertices,
            strands: gpu.upload("strands", &topology.strands, Usages::STORAGE)?,
            // Every set needs the first list, for `ranks`.
            sort_lists: [allocator.list(capacity)?, allocator.list(searched)?],
            spare_lists: [allocator.list(searched)?, allocator.list(searched)?],
            positions: allocator.ping_pong("places", VECTOR_BYTES * capacity)?,
            velocities: allocator.ping_pong("particle_velocities", VECTOR_BYTES * capacity)?,
            contact_planes: allocator.texture("contact_planes", VECTOR_BYTES * u64::from(CONTACT_PLANES) * capacity)?,
            neighbors: allocator.texture("neighbors", NEIGHBOR_BYTES * searched)?,
            bytes: allocator.bytes,
        })
    }

    /// Returns the arrays that last from tick to tick: the particles, the status and the normals.
    pub fn persistent(&self) -> [Store; 3] {
        [&self.particles, &self.status, &self.normals].map(|buffer| Store::Buffer(buffer.clone()))
    }

    /// Returns the list that gives each survivor its new index while dead particles are removed. It borrows the sort's
    /// keys, which are idle at that time.
    pub(super) fn ranks(&self) -> &Buffer {
        &self.sort_lists[0]
    }
}

fn new_status(gpu: &Gpu) -> Result<Buffer> {
    gpu.lent_buffer("status", WORD_BYTES * u64::from(STATUS_WORDS), DRAWABLE | Usages::UNIFORM | Usages::INDIRECT)
}

/// Allocates arrays, and adds up their sizes.
struct Allocator<'a> {
    gpu: &'a Gpu,
    bytes: u64,
}

impl Allocator<'_> {
    fn drawable(&mut self, label: &'static str, bytes: u64) -> Result<Buffer> {
        self.bytes += bytes;
        self.gpu.lent_buffer(label, bytes, DRAWABLE)
    }

    /// Allocates a word for each particle, and one more for the total of a scan.
    fn list(&mut self, particles: u64) -> Result<Buffer> {
        let bytes = WORD_BYTES * (particles + 1);
        self.bytes += bytes;
        self.gpu.buffer("particle list", bytes, Usages::STORAGE)
    }

    fn texture(&mut self, label: &'static str, bytes: u64) -> Result<TextureBuffer> {
        let bytes = bytes.max(VECTOR_BYTES);
        self.bytes += bytes;
        self.gpu.texture_buffer(label, bytes)
    }

    fn ping_pong(&mut self, label: &'static str, bytes: u64) -> Result<[TextureBuffer; 2]> {
        Ok([self.texture(label, bytes)?, self.texture(label, bytes)?])
    }
}
