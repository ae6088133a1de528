//! Decides when the rest index is built.
//!
//! Without the index, waking goes over the whole world. With it, waking goes over the island and over all that has come
//! to rest since the index was built. So it is built afresh once that second part is large, or has cost as much as
//! building does. The index changes no result, so the host is free to decide from reports that come late.

use crate::model::FeatureCounts;
use crate::schema::{Counter, Counters, Tick};

/// With fewer shapes at rest than this, a pass over the whole world costs less than the index's dispatches.
const MIN_RESTING_SHAPES: u32 = 1024;
/// An index is of no use either if fewer shapes are at rest than one in this many of those that are active.
const ACTIVE_PER_RESTING_SHAPE: u32 = 4;
/// It is built afresh once one in this many of the world's items is newer than it, or is a hole.
const ITEMS_PER_STALE_ITEM: u64 = 16;
/// Building an index costs about as much as this many visits to each item.
const VISITS_PER_BUILD: u64 = 2;
/// Some worlds lose their index again and again, as by rollbacks. They get a new one only once in this many ticks.
const MIN_TICKS_BETWEEN_BUILDS: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Indexer {
    /// The serial of the last tick that built an index.
    built_in: Option<u32>,
    /// The candidates that have been looked at since then only because they are newer than the index.
    wasted_visits: u64,
    /// Whether the last report since then has called for a new index.
    is_due: bool,
}

impl Indexer {
    /// Takes in the counters of a finished tick.
    pub fn observe(&mut self, params: &Tick, counters: &Counters) {
        let is_before_build = self.built_in.is_some_and(|serial| params.serial.wrapping_sub(serial).cast_signed() < 0);
        if is_before_build {
            return;
        }
        let active_shapes = counters[Counter::KeptShapes];
        let resting_shapes = params.leaf_count - active_shapes;
        let is_worthwhile = resting_shapes >= MIN_RESTING_SHAPES.max(active_shapes / ACTIVE_PER_RESTING_SHAPE);

        self.wasted_visits += u64::from(counters[Counter::UnindexedVisits]);
        let dormant_pairs = counters[Counter::DormantPairs];
        let items = u64::from(params.body_slots + params.leaf_count + params.joint_slots + dormant_pairs);
        let unindexed_pairs = dormant_pairs.saturating_sub(counters[Counter::IndexedPairs]);
        let stale_items = [counters[Counter::LoggedItems], unindexed_pairs, counters[Counter::DormantHoles]];
        let is_stale = stale_items.map(u64::from).iter().sum::<u64>() > items / ITEMS_PER_STALE_ITEM
            || self.wasted_visits > VISITS_PER_BUILD * items;
        self.is_due = is_worthwhile && (counters[Counter::HasRestIndex] == 0 || is_stale);
    }

    /// Says whether the tick with this serial should build an index. `last` are the counters that were last read.
    pub fn is_due(&self, serial: u32, counts: &FeatureCounts, last: &Counters) -> bool {
        let has_waited = self.built_in.is_none_or(|built_in| serial.wrapping_sub(built_in) >= MIN_TICKS_BETWEEN_BUILDS);
        let has_sleepers = counts.moving_bodies > last[Counter::KeptBodies];
        self.is_due && has_waited && has_sleepers
    }

    /// Says whether there may be an index that ticks have to keep up to date.
    pub fn has_built(&self) -> bool {
        self.built_in.is_some()
    }

    /// Notes that the tick with this serial, which builds an index, has been recorded.
    pub fn note_build(&mut self, serial: u32) {
        *self = Self { built_in: Some(serial), ..Self::default() };
    }
}
