//! The GPU's half of a rollback: a copy of the state that a tick left, and the way back to it.
//!
//! A save is a plain copy command, which no predicate can stop, so it also runs in an attempt that did nothing. Each
//! attempt therefore saves to a checkpoint of its own, whose copy of the counters tells whether the tick had finished.

use crate::base::error::Result;
use crate::gpu::{AnyColumn, Columns, Gpu, OldBuffers, Recorder, Store};
use crate::schema::column;
use crate::stages::{TickInputs, control, edits};

/// The live state that a copy is of.
enum Source {
    Column(AnyColumn),
    /// One of the arrays of a pool of particles.
    Array(Store),
}

struct SavedStore {
    source: Source,
    copy: Store,
}

/// A copy of every persistent column and particle array.
pub struct GpuCheckpoint {
    stores: Vec<SavedStore>,
}

/// A rollback that the GPU has yet to carry out. The next tick starts with it.
pub struct PendingRestore {
    /// The serial of the tick whose checkpoint is restored.
    pub serial: u32,
    /// The geometry pool is not saved. These writes put back the records that have been overwritten since that tick.
    pub geometry: edits::Uploaded,
}

impl GpuCheckpoint {
    /// Allocates the copies, and takes what it can from `spares`.
    pub fn new(gpu: &Gpu, columns: &Columns, inputs: &TickInputs, spares: &mut Vec<Store>) -> Result<Self> {
        let arrays = inputs.particles.pools.iter().flat_map(|pool| pool.pool.storage.persistent()).map(Source::Array);
        let mut stores = Vec::new();
        let mut has_allocated = false;
        for source in columns.persistent().map(Source::Column).chain(arrays) {
            let live = source.store(columns, false);
            let copy = match spares.iter().rposition(|spare| spare.is_like(live)) {
                Some(index) => spares.swap_remove(index),
                None => {
                    has_allocated = true;
                    live.another(gpu, "rollback", live.bytes())?
                }
            };
            stores.push(SavedStore { source, copy });
        }
        // A missing spare suggests that a table has grown, and then the spares of its old size would never be used.
        if has_allocated {
            spares.clear();
        }
        Ok(Self { stores })
    }

    pub fn into_stores(self) -> impl Iterator<Item = Store> {
        self.stores.into_iter().map(|saved| saved.copy)
    }

    pub fn bytes(&self) -> u64 {
        self.stores.iter().map(|saved| saved.copy.held_bytes()).sum()
    }

    /// Records the copies. The parity of the next tick tells which half of each double buffer holds the state.
    pub fn save(&self, encoder: &mut wgpu::CommandEncoder, columns: &Columns, is_next_odd: bool) {
        for SavedStore { source, copy } in &self.stores {
            source.store(columns, is_next_odd).copy_to(encoder, copy);
        }
    }

    /// Records the predicated kernels that put the saved state back.
    pub fn restore(&self, recorder: &mut Recorder<'_>, restore: &PendingRestore, old_buffers: &OldBuffers) {
        let counters = self.stores.iter().find(|saved| saved.source.is_counters()).expect("the counters are saved");
        let columns = recorder.columns;
        let is_odd = recorder.is_odd;
        recorder.begin_stage("rollback");
        // The live counters hold the predicate, so they are restored last, and only in part.
        control::between_ticks(recorder, &counters.copy, |recorder| {
            // The old buffers may include the geometry pool, which the checkpoint does not hold.
            control::carry_over(recorder, old_buffers);
            for SavedStore { source, copy } in &self.stores {
                if !source.is_counters() {
                    control::copy(recorder, copy, source.store(columns, is_odd), control::Tail::Clear);
                }
            }
            control::clear_columns(recorder);
            edits::scatter(recorder, &restore.geometry, false, false);
        });
    }
}

impl Source {
    fn is_counters(&self) -> bool {
        matches!(self, Self::Column(saved) if *saved == column::COUNTERS.erased())
    }

    fn store<'a>(&'a self, columns: &'a Columns, is_odd: bool) -> &'a Store {
        match self {
            Self::Column(column) => columns.store(*column, is_odd),
            Self::Array(store) => store,
        }
    }
}
