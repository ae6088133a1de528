//! The memory in which particles last from tick to tick, and the buffers through which renderers see each set.

use std::ops::Range;

use wgpu::BufferUsages as Usages;

use crate::base::error::{Error, Result};
use crate::gpu::{BLOCK_LENGTH, Buffer, Gpu, Store, WaitMode};
use crate::particles::{Kind, Set};
use crate::schema::{self, MIN_GRID_BUCKETS, NEIGHBOR_TEXELS, SetMemory, SetStatus};

pub(super) const WORD_BYTES: u64 = size_of::<u32>() as u64;
/// The size of a texel, and so of a particle's position or velocity, a contact plane, or a fabric's normal.
pub(super) const VECTOR_BYTES: u64 = size_of::<[f32; 4]>() as u64;
pub(super) const PARTICLE_BYTES: u64 = size_of::<schema::Particle>() as u64;
pub(super) const STATUS_BYTES: u64 = size_of::<SetStatus>() as u64;
/// The arguments of an indirect draw, with which a status starts.
const DRAW_BYTES: u64 = 4 * WORD_BYTES;
/// A set's tears start at a multiple of this many words, which is where a binding may start.
const TEAR_ALIGNMENT: u32 = 64;
/// The usage of the arrays that a renderer may bind, and that snapshots and rollbacks copy.
const DRAWABLE: Usages = Usages::STORAGE.union(Usages::COPY_SRC).union(Usages::COPY_DST).union(Usages::VERTEX);

/// What lasts from tick to tick of all the sets of a pool. A clone shares it.
#[derive(Clone)]
pub struct Storage {
    pub(super) particles: Buffer,
    /// A vector for each particle of a fabric or of grains: see `schema::ParticleState::extra`. In place of the length
    /// of its gradient, a fabric's particle has the mass that loads have given it, negated.
    pub(super) extras: Buffer,
    pub(super) statuses: Buffer,
    pub(super) tears: Buffer,
}

/// Where a set lies in its pool.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub index: u32,
    pub slots: Range<u32>,
    pub tear_words: Range<u32>,
    pub has_extras: bool,
}

/// One set's part of a pool's storage, and what renderers see of it. A clone shares the buffers.
///
/// A set that shares a pool cannot offer a buffer of its own that starts with its particles, so each tick ends by
/// copying it to one. A large set has a pool to itself, whose buffer it offers as it is.
#[derive(Clone)]
pub struct Arrays {
    pub(super) storage: Storage,
    pub(super) place: Place,
    pub particles: Buffer,
    /// The arguments of an indirect draw, which include the number of particles.
    pub draw: Buffer,
    /// The normal at each vertex of a fabric.
    pub normals: Option<Buffer>,
}

/// What a snapshot holds of a set.
#[derive(Default)]
pub struct SetContents {
    pub particles: Vec<schema::Particle>,
    pub extras: Vec<[f32; 4]>,
    pub memory: SetMemory,
    /// The number of particles in each sensor, which a sleeping set does not count again.
    pub sensor_counts: Vec<u32>,
}

/// Returns the most slots that a pool can have, and the name of the device's limit that says so.
pub(super) fn limit(gpu: &Gpu) -> (u64, &'static str) {
    limit_within(gpu.binding_limit(), gpu.texture_limit(), gpu.device.limits().max_texture_dimension_2d.into())
}

fn limit_within(
    (buffer_bytes, buffer_limit): (u64, &'static str),
    (texture_bytes, texture_limit): (u64, &'static str),
    side: u64,
) -> (u64, &'static str) {
    let listed = (1 << side.ilog2()) * (side - 1) / u64::from(NEIGHBOR_TEXELS);
    let in_textures = (texture_bytes / PARTICLE_BYTES).min(listed);
    let (most, limit) = (buffer_bytes / PARTICLE_BYTES, buffer_limit).min((in_textures, texture_limit));
    (most - most % u64::from(BLOCK_LENGTH), limit)
}

/// Refuses more particles than one set can hold on this device.
pub fn check_count(gpu: &Gpu, needed: u64) -> Result<u32> {
    let (most, limit) = limit(gpu);
    if needed > most {
        return Err(Error::Limit { what: "particles in a set", needed, most, limit });
    }
    Ok(needed as u32)
}

/// Refuses a fabric whose topology does not fit the device.
pub fn check_topology(gpu: &Gpu, set: &Set) -> Result<()> {
    check_strands(gpu, set.topology.strands.len() as u64)?;
    let (bytes, limit) = gpu.texture_limit();
    let needed = set.topology.hinges.len() as u64;
    let most = bytes / size_of::<schema::FabricHinge>() as u64;
    if needed > most {
        return Err(Error::Limit { what: "hinges of a fabric", needed, most, limit });
    }
    Ok(())
}

pub(super) fn check_strands(gpu: &Gpu, needed: u64) -> Result<()> {
    let (bytes, limit) = gpu.binding_limit();
    let most = bytes / size_of::<schema::FabricLink>() as u64;
    if needed > most {
        return Err(Error::Limit { what: "links and corners of a fabric", needed, most, limit });
    }
    Ok(())
}

/// The slots that a set takes to hold so many particles.
pub(super) fn slots_for(particles: u32) -> u32 {
    particles.max(MIN_GRID_BUCKETS).next_multiple_of(BLOCK_LENGTH)
}

impl Place {
    /// The place of a set with so many slots, right after this one.
    pub fn next(previous: Option<&Self>, set: &Set, slots: u32) -> Self {
        let first_slot = previous.map_or(0, |previous| previous.slots.end);
        let first_word = previous.map_or(0, |previous| previous.tear_words.end);
        Self {
            index: previous.map_or(0, |previous| previous.index + 1),
            slots: first_slot..first_slot + slots,
            tear_words: first_word..first_word + set.topology.tear_words().next_multiple_of(TEAR_ALIGNMENT),
            has_extras: matches!(set.matter.kind, Kind::Grains | Kind::Fabric),
        }
    }

    /// The set's bytes in each of [`Storage::buffers`].
    pub fn byte_ranges(&self) -> [Range<u64>; 4] {
        let scaled = |range: &Range<u32>, stride: u64| u64::from(range.start) * stride..u64::from(range.end) * stride;
        [
            scaled(&self.slots, PARTICLE_BYTES),
            if self.has_extras { scaled(&self.slots, VECTOR_BYTES) } else { 0..0 },
            scaled(&(self.index..self.index + 1), STATUS_BYTES),
            scaled(&self.tear_words, WORD_BYTES),
        ]
    }
}

impl Storage {
    pub(super) fn new(gpu: &Gpu, places: &[Place]) -> Result<Self> {
        let buffer = |name, index: usize| {
            let end = places.iter().map(|place| place.byte_ranges()[index].end).max();
            let bytes = end.unwrap_or(0).max(VECTOR_BYTES);
            // Only the particles of a pool with one set can reach the application.
            if index == 0 && places.len() == 1 {
                gpu.lent_buffer(name, bytes, DRAWABLE)
            } else {
                gpu.buffer(name, bytes, DRAWABLE)
            }
        };
        Ok(Self {
            particles: buffer("particles", 0)?,
            extras: buffer("particle extras", 1)?,
            statuses: buffer("statuses", 2)?,
            tears: buffer("tears", 3)?,
        })
    }

    pub(super) fn buffers(&self) -> [&Buffer; 4] {
        [&self.particles, &self.extras, &self.statuses, &self.tears]
    }

    /// The arrays that a rollback has to save.
    pub fn persistent(&self) -> [Store; 4] {
        self.buffers().map(|buffer| Store::Buffer(buffer.clone()))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        *self.statuses == *other.statuses
    }
}

impl Arrays {
    /// Gives a set its place in a pool. It takes over what it can of the buffers that renderers know it by.
    /// `is_offered_directly` says that the set has the pool to itself, and is too large to copy in every tick.
    pub(super) fn new(
        gpu: &Gpu,
        set: &Set,
        (storage, place): (&Storage, Place),
        old: Option<&Self>,
        is_offered_directly: bool,
    ) -> Result<Self> {
        let vertices = set.topology.fabric_vertices.len() as u64;
        let slots = if set.matter.kind == Kind::Fabric { vertices } else { place.slots.len() as u64 };
        let particles = match old {
            _ if is_offered_directly => storage.particles.clone(),
            Some(old) if !old.is_offered_directly() && old.particles.size() >= slots * PARTICLE_BYTES => {
                old.particles.clone()
            }
            _ => gpu.lent_buffer("particles", slots * PARTICLE_BYTES, DRAWABLE)?,
        };
        let (draw, normals) = match old {
            Some(old) => (old.draw.clone(), old.normals.clone()),
            None => (
                gpu.lent_buffer("draw", DRAW_BYTES, DRAWABLE | Usages::UNIFORM | Usages::INDIRECT)?,
                (vertices > 0).then(|| gpu.lent_buffer("normals", VECTOR_BYTES * vertices, DRAWABLE)).transpose()?,
            ),
        };
        Ok(Self { storage: storage.clone(), place, particles, draw, normals })
    }

    /// Makes arrays that hold a set as a snapshot has it. The next tick moves the set into a pool.
    pub fn restored(
        gpu: &Gpu,
        set: &Set,
        particles: &[schema::Particle],
        extras: &[[f32; 4]],
        (memory, sensor_counts): (SetMemory, &[u32]),
    ) -> Result<Self> {
        let count = check_count(gpu, particles.len() as u64)?;
        check_topology(gpu, set)?;
        let place = Place::next(None, set, slots_for(count.max(set.topology.fabric_vertices.len() as u32)));
        let storage = Storage::new(gpu, std::slice::from_ref(&place))?;
        let [particle_store, extra_store, status_store, tear_store] = storage.persistent();
        particle_store.write(gpu, particles)?;
        extra_store.write(gpu, extras)?;
        let draw = [schema::VERTICES_PER_PARTICLE, count, 0, 0];
        let sensors = std::array::from_fn(|index| bytemuck::cast(sensor_counts.get(index).copied().unwrap_or(0)));
        status_store.write(gpu, &[SetStatus { draw, memory, sensors, ..SetStatus::default() }])?;
        tear_store.write(gpu, &set.tears.words(&set.topology))?;
        Self::new(gpu, set, (&storage, place), None, super::pools::is_large(set, count))
    }

    /// Reads the set's first `count` particles, with all that goes with them.
    pub async fn read(&self, gpu: &Gpu, count: u32, wait_mode: WaitMode) -> Result<SetContents> {
        let [particles, extras, status, _] = self.place.byte_ranges();
        let first =
            |range: Range<u64>, stride: u64| range.start..range.end.min(range.start + u64::from(count) * stride);
        let Storage { particles: particle_buffer, extras: extra_buffer, statuses, .. } = &self.storage;
        let status: Vec<SetStatus> = gpu.read_range(statuses, status, wait_mode).await?;
        Ok(SetContents {
            particles: gpu.read_range(particle_buffer, first(particles, PARTICLE_BYTES), wait_mode).await?,
            extras: gpu.read_range(extra_buffer, first(extras, VECTOR_BYTES), wait_mode).await?,
            memory: status[0].memory,
            sensor_counts: bytemuck::cast_slice(&status[0].sensors).to_vec(),
        })
    }

    pub fn capacity(&self) -> u32 {
        self.place.slots.len() as u32
    }

    fn is_offered_directly(&self) -> bool {
        *self.particles == *self.storage.particles
    }

    /// The memory of the buffers that only renderers use.
    pub fn offered_bytes(&self) -> u64 {
        let particles = if self.is_offered_directly() { 0 } else { self.particles.size() };
        particles + self.draw.size() + self.normals.as_ref().map_or(0, |normals| normals.size())
    }

    /// Records the copy of the first `count` particles to the buffers that renderers see. It needs no predicate, since
    /// nothing is ever read back into the simulation from those.
    pub fn offer_particles(&self, encoder: &mut wgpu::CommandEncoder, count: u32) {
        let [particles, extras, ..] = self.place.byte_ranges();
        let bytes = self.particles.size().min(u64::from(count) * PARTICLE_BYTES);
        if !self.is_offered_directly() && bytes > 0 {
            encoder.copy_buffer_to_buffer(&self.storage.particles, particles.start, &self.particles, 0, bytes);
        }
        if let Some(normals) = &self.normals {
            encoder.copy_buffer_to_buffer(&self.storage.extras, extras.start, normals, 0, normals.size());
        }
    }

    /// Does the same for the arguments of the draw.
    pub fn offer_count(&self, encoder: &mut wgpu::CommandEncoder) {
        let [_, _, status, _] = self.place.byte_ranges();
        encoder.copy_buffer_to_buffer(&self.storage.statuses, status.start, &self.draw, 0, DRAW_BYTES);
    }
}

#[cfg(test)]
mod tests {
    use crate::gpu::texture_buffer::{TEXEL_BYTES, TEXTURE_WIDTH};

    /// These are the limits of a typical desktop GPU.
    #[test]
    fn a_set_can_have_twenty_million_particles() {
        let texture_bytes = u64::from(TEXTURE_WIDTH) * TEXEL_BYTES * 16_383;
        assert!(super::limit_within((1 << 31, "buffers"), (texture_bytes, "textures"), 16_384).0 > 20_000_000);
    }
}
