//! The small tables that a pool's kernels read in every tick, and their way to the GPU.
//!
//! A steady tick makes no buffer and no bind group. So a pool's kernels always bind the same buffers, and each attempt
//! at a tick starts by copying its tables into them from a staging buffer, which is used again once the tick has
//! finished.

use wgpu::BufferUsages as Usages;

use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, KeptGroups};
use crate::schema;

/// A staging buffer is used again only if its size is at most this multiple of what a tick needs.
const MAX_OVERSIZE: u64 = 8;
/// No element of a table is larger than this, in bytes.
const MIN_TABLE_BYTES: u64 = size_of::<schema::SetParams>() as u64;
const TABLES: usize = 7;

/// One tick's tables for one pool.
#[derive(Default)]
pub(super) struct TableContents {
    pub pool: schema::PoolParams,
    pub sets: Vec<schema::SetParams>,
    pub emitter_batches: Vec<schema::EmitterBatch>,
    pub fields: Vec<schema::Field>,
    pub pins: Vec<schema::Pin>,
    /// The slots of the sensors that count particles.
    pub watched: Vec<u32>,
    /// The indices of the sets that each set's particles look for.
    pub partners: Vec<u32>,
}

impl TableContents {
    /// The bytes of each table, with the name that the shaders use.
    pub fn tables(&self) -> [(&'static str, &[u8]); TABLES] {
        [
            ("pool", bytemuck::bytes_of(&self.pool)),
            ("uploaded_sets", bytemuck::cast_slice(&self.sets)),
            ("emitter_batches", bytemuck::cast_slice(&self.emitter_batches)),
            ("fields", bytemuck::cast_slice(&self.fields)),
            ("pins", bytemuck::cast_slice(&self.pins)),
            ("watched", bytemuck::cast_slice(&self.watched)),
            ("partners", bytemuck::cast_slice(&self.partners)),
        ]
    }
}

/// The buffers that a pool's kernels read the tables from, and the bind groups of all its dispatches.
pub(super) struct Tables {
    pub buffers: Vec<(&'static str, Buffer)>,
    pub groups: KeptGroups,
    pub sort_groups: KeptGroups,
    pub scan_groups: KeptGroups,
}

impl Tables {
    pub fn new(gpu: &Gpu, contents: &TableContents) -> Result<Self> {
        let mut buffers = Vec::new();
        for (name, bytes) in contents.tables() {
            let needed = (bytes.len() as u64).max(MIN_TABLE_BYTES);
            let size = needed.next_power_of_two().min(gpu.binding_limit().0).max(needed);
            buffers.push((name, gpu.buffer(name, size, Usages::STORAGE | Usages::UNIFORM | Usages::COPY_DST)?));
        }
        let [groups, sort_groups, scan_groups] = Default::default();
        Ok(Self { buffers, groups, sort_groups, scan_groups })
    }

    pub fn have_room_for(&self, contents: &TableContents) -> bool {
        self.buffers.iter().zip(contents.tables()).all(|((_, buffer), (_, bytes))| buffer.size() >= bytes.len() as u64)
    }
}

/// One tick's tables for one pool, on their way.
pub(super) struct StagedTables {
    pub staging: Buffer,
    sizes: [u64; TABLES],
}

impl StagedTables {
    pub fn bytes(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// Records the copies. They need no predicate, since every attempt makes its own before it reads the tables.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, tables: &Tables) {
        let mut offset = 0;
        for ((_, buffer), size) in tables.buffers.iter().zip(self.sizes).filter(|&(_, size)| size > 0) {
            encoder.copy_buffer_to_buffer(&self.staging, offset, buffer, 0, size);
            offset += size;
        }
    }
}

/// The staging buffers of ticks that have finished. That of a cancelled tick never comes back, since its encoder may
/// still run.
#[derive(Default)]
pub struct StagingRing {
    idle: Vec<Buffer>,
}

impl StagingRing {
    pub(super) fn stage(&mut self, gpu: &Gpu, contents: &TableContents) -> Result<StagedTables> {
        let tables = contents.tables().map(|(_, bytes)| bytes);
        let bytes = tables.concat();
        let needed = bytes.len() as u64;
        let suits = |buffer: &Buffer| (needed..=MAX_OVERSIZE * needed).contains(&buffer.size());
        let staging = match self.idle.iter().position(suits) {
            Some(index) => self.idle.swap_remove(index),
            None => {
                // One that no pool can use any more makes way.
                self.idle.pop();
                gpu.buffer("particle tables", needed + needed / 8 * 4, Usages::COPY_SRC | Usages::COPY_DST)?
            }
        };
        gpu.checked(|| gpu.queue.write_buffer(&staging, 0, &bytes))?;
        Ok(StagedTables { staging, sizes: tables.map(|bytes| bytes.len() as u64) })
    }

    pub fn give_back(&mut self, staging: Buffer) {
        self.idle.push(staging);
    }
}
