//! The timestamp queries of a device: one query set, which all its ticks share out in blocks.
//!
//! Metal allows a process 32 query sets, and 4,096 command buffers that have not been submitted, of which a compute
//! pass takes two. Past either, wgpu loses the device. So a device has one set, whose size also bounds the timed passes
//! in flight, and a tick that finds no block free goes untimed.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::device::Gpu;
use super::wait_mode::IN_BROWSER;

/// A pass has two queries of 8 bytes, so a block fills the 256 bytes that a resolve has to be aligned to.
pub const PASSES_PER_BLOCK: u32 = 16;
const BLOCKS: u32 = 64;
/// One query takes the time at the start of a pass, and one at its end.
const QUERIES_PER_PASS: u32 = 2;
/// The most passes that are timed at once on one device.
pub const TIMED_PASSES: u32 = PASSES_PER_BLOCK * BLOCKS;
/// Talus takes half of the query sets that Metal allows, and leaves the other half to the application.
const MAX_METAL_SETS: u32 = 16;

/// The query sets in this process that may belong to a Metal device.
static METAL_SETS: AtomicU32 = AtomicU32::new(0);

/// The right to have one of a limited number of query sets. Dropping the permit gives the right back.
struct Permit(&'static AtomicU32);

impl Permit {
    fn take(live: &'static AtomicU32) -> Option<Self> {
        let one_more = |sets| (sets < MAX_METAL_SETS).then_some(sets + 1);
        live.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok().map(|_| Self(live))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The query set of a device, and the blocks of it that no tick is using.
pub struct QueryPool {
    set: wgpu::QuerySet,
    free_blocks: Mutex<Vec<u32>>,
    _permit: Option<Permit>,
}

/// The queries of `PASSES_PER_BLOCK` passes. They go back to their pool when this is dropped.
pub struct QueryBlock {
    pool: Arc<QueryPool>,
    index: u32,
}

impl QueryPool {
    /// Returns `None` if the device has no timestamp queries, or the process has no query set to spare.
    pub(super) fn new(gpu: &Gpu) -> Option<Arc<Self>> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        // A browser does not say what it runs on.
        let may_be_metal = IN_BROWSER || gpu.device.adapter_info().backend == wgpu::Backend::Metal;
        let permit = if may_be_metal { Some(Permit::take(&METAL_SETS)?) } else { None };
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("talus"),
            ty: wgpu::QueryType::Timestamp,
            count: QUERIES_PER_PASS * TIMED_PASSES,
        };
        let set = gpu.checked(|| gpu.device.create_query_set(&descriptor)).ok()?;
        Some(Arc::new(Self { set, free_blocks: Mutex::new((0..BLOCKS).collect()), _permit: permit }))
    }

    pub fn take_block(self: &Arc<Self>) -> Option<QueryBlock> {
        let index = self.free_blocks.lock().unwrap_or_else(PoisonError::into_inner).pop()?;
        Some(QueryBlock { pool: self.clone(), index })
    }
}

impl Drop for QueryPool {
    /// The set can be destroyed at once, because every encoder that names it holds the pool: see `QueryBlock::resolve`.
    fn drop(&mut self) {
        if IN_BROWSER {
            self.set.destroy();
        }
    }
}

impl QueryBlock {
    fn first_query(&self) -> u32 {
        QUERIES_PER_PASS * PASSES_PER_BLOCK * self.index
    }

    /// Returns the queries to which one of the block's passes writes the times of its start and its end.
    pub fn timestamp_writes(&self, pass: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        let start = self.first_query() + QUERIES_PER_PASS * pass;
        wgpu::ComputePassTimestampWrites {
            query_set: &self.pool.set,
            beginning_of_pass_write_index: Some(start),
            end_of_pass_write_index: Some(start + 1),
        }
    }

    /// Records a command that copies the times of the block's first `passes` passes into a buffer.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder, passes: u32, to: &wgpu::Buffer, offset: u64) {
        let queries = self.first_query()..self.first_query() + QUERIES_PER_PASS * passes;
        encoder.resolve_query_set(&self.pool.set, queries, to, offset);
        if IN_BROWSER {
            let pool = self.pool.clone();
            encoder.on_submitted_work_done(move || drop(pool));
        }
    }
}

impl Drop for QueryBlock {
    fn drop(&mut self) {
        self.pool.free_blocks.lock().unwrap_or_else(PoisonError::into_inner).push(self.index);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_never_has_more_permits_than_half_of_metals_query_sets() {
        static LIVE: AtomicU32 = AtomicU32::new(0);
        let mut permits: Vec<_> = (0..40).filter_map(|_| Permit::take(&LIVE)).collect();
        assert_eq!(permits.len(), 16);
        permits.pop();
        assert!(Permit::take(&LIVE).is_some());
    }
}
