//! The GPU's half of a rollback: a copy of the state that a tick left, and the way back to it.
//!
//! A save is a plain copy command, which no gate can stop. So each recording of a tick saves to a vault of its own,
//! whose copy of the counters tells whether the tick had really finished.

use crate::base::error::Result;
use crate::gpu::{Columns, Gpu, OldBuffers, Recorder, Store};
use crate::stages::{TickInputs, control, edits};

const COUNTERS: &str = "counters";

enum Home {
    Column(&'static str),
    /// One of a set of particles' arrays.
    Array(Store),
}

pub struct Vault {
    copies: Vec<(Home, Store)>,
}

/// A return to a saved tick, which the next tick starts with.
pub struct Rewind {
    pub serial: u32,
    /// Geometry is not saved. These put back what has been written over since.
    pub hulls: edits::Uploaded,
}

impl Vault {
    /// Takes what it can from `spares`.
    pub fn new(gpu: &Gpu, columns: &Columns, inputs: &TickInputs, spares: &mut Vec<Store>) -> Result<Self> {
        let arrays = inputs.particles.iter().flat_map(|set| set.arrays.persistent()).map(Home::Array);
        let (mut copies, mut has_grown) = (Vec::new(), false);
        for home in columns.persistent().map(Home::Column).chain(arrays) {
            let live = home.store(columns, false);
            let spare = spares.iter().rposition(|spare| spare.is_like(live)).map(|place| spares.swap_remove(place));
            has_grown |= spare.is_none();
            let copy = spare.map_or_else(|| live.another(gpu, "rollback", live.bytes()), Ok)?;
            copies.push((home, copy));
        }
        spares.retain(|_| !has_grown);
        Ok(Self { copies })
    }

    pub fn into_stores(self) -> impl Iterator<Item = Store> {
        self.copies.into_iter().map(|(_, copy)| copy)
    }

    pub fn bytes(&self) -> u64 {
        self.copies.iter().map(|(_, copy)| copy.held_bytes()).sum()
    }

    /// `is_odd` is of the tick that follows.
    pub fn save(&self, encoder: &mut wgpu::CommandEncoder, columns: &Columns, is_odd: bool) {
        self.copies.iter().for_each(|(home, copy)| home.store(columns, is_odd).copy_to(encoder, copy));
    }

    /// What has been outgrown is carried over first, since the geometry is among it.
    pub fn restore(&self, recorder: &mut Recorder<'_>, rewind: &Rewind, old_buffers: &OldBuffers) {
        let is_counters = |(home, _): &&(Home, Store)| matches!(home, Home::Column(COUNTERS));
        let (_, counters) = self.copies.iter().find(is_counters).expect("the counters last");
        let (columns, is_odd) = (recorder.columns, recorder.is_odd);
        recorder.begin_stage("rollback");
        control::between_ticks(recorder, counters, |recorder| {
            control::carry_over(recorder, old_buffers);
            for (home, copy) in self.copies.iter().filter(|copy| !is_counters(copy)) {
                control::copy(recorder, copy, home.store(columns, is_odd), true);
            }
            control::clear_columns(recorder);
            edits::scatter(recorder, &rewind.hulls, false);
        });
    }
}

impl Home {
    fn store<'a>(&'a self, columns: &'a Columns, is_odd: bool) -> &'a Store {
        match self {
            Self::Column(name) => columns.store(name, is_odd),
            Self::Array(store) => store,
        }
    }
}
