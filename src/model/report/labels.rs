//! What events and queries say of each shape: its id, and the user's numbers for it and for its body.
//!
//! The records of shapes and bodies hold all of this too. This copy is compact, so that naming a shape costs one cache
//! miss, and its clones share their memory, so that events can be resolved long after their tick.

use super::tombstones::TombstoneMap;
use crate::base::copy_on_write::{Pages, Shared};
use crate::model::event::ShapeInfo;

#[derive(Clone, Default)]
pub struct ShapeLabels {
    /// The label of the last shape that each slot has held.
    latest: Shared<Pages<Option<ShapeInfo>>>,
    /// The labels of removed shapes, for the ticks that still name them.
    pub removed: TombstoneMap<ShapeInfo>,
}

impl ShapeLabels {
    pub fn set(&mut self, label: ShapeInfo) {
        self.latest.set(label.id.index() as usize, Some(label), None);
    }

    pub fn latest(&self) -> &Pages<Option<ShapeInfo>> {
        &self.latest
    }

    /// The shape that holds a slot now.
    pub fn get(&self, slot: u32) -> ShapeInfo {
        self.latest[slot as usize].expect("the slot has held a shape")
    }

    /// The shape that held a slot in `tick`, even if it has been removed since.
    pub fn get_in(&self, slot: u32, tick: u64) -> ShapeInfo {
        self.removed.find(slot, tick).unwrap_or_else(|| self.get(slot))
    }
}
