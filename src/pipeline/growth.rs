//! When tables grow, and by how much. None of it changes a result.
//!
//! The host knows how many bodies, shapes and joints there are, so their tables grow before the tick that needs the
//! room. Only the GPU knows how many pairs and manifolds a tick makes. Their tables grow early, by a guess from the
//! last report, and if that was too little they grow after the tick has stalled.
//!
//! Growth replaces a buffer at once, but its contents stay in the old buffer until the next tick copies them.
//!
//! A follower is a table whose capacity has to keep up with that of another, such as an optional column of the bodies.

use std::sync::Arc;

use super::report_size::SectionLengths;
use crate::base::error::Result;
use crate::gpu::{Columns, Gpu, OldBuffers, TableId};
use crate::model::FeatureCounts;
use crate::schema::tables::{self, Table};
use crate::schema::{self, Counter, Counters, Phase, column};
use crate::stages::{Follower, followers};

/// The room that a moving body is given before anything is known. Pairs are small, and a stall for them repeats the
/// search, so they get what a dense heap needs. Manifolds get what a loose heap needs.
const PAIRS_PER_BODY: u32 = 8;
const MANIFOLDS_PER_BODY: u32 = 2;
/// A piece needs no such room until it comes loose, so only this many are given any.
const EXPECTED_LOOSE_PIECES: u32 = 8192;
/// The further room that a moving body is given in a world with concave shapes.
const SUBTREE_TASKS_PER_BODY: u32 = 2;
const TRIANGLE_CONTACTS_PER_BODY: u32 = 4;
/// A smaller world is given room as if it had this many moving bodies.
const MIN_MOVING_BODIES: u32 = 128;
/// The least room of a table whose elements the host makes.
const MIN_CAPACITY: u32 = 64;
/// A table that is filling is given room for this many more ticks at the same rate. That is three times the usual
/// number of ticks in flight, because the rate changes as each layer of a pile lands.
const TICKS_AHEAD: u32 = 12;

/// What the last report says of a table whose elements the GPU makes.
struct Usage {
    table: Table,
    used: u32,
    /// How many more elements the last finished tick left in use than it found.
    added: u32,
    /// The room that each moving body is given, whatever the report says.
    per_body: u32,
}

impl Usage {
    /// Whether most of the elements came in one tick, as when bodies are spawned in contact. That is no trend.
    fn has_jumped(&self) -> bool {
        self.added > self.used / 2
    }

    /// The room to keep beyond what is in use. A table that has stopped filling gets a sixty-fourth.
    fn headroom(&self) -> u32 {
        let most = if self.has_jumped() { self.used / 16 } else { self.used };
        self.added.saturating_mul(TICKS_AHEAD).clamp(self.used / 64, most)
    }

    fn is_filling(&self) -> bool {
        self.headroom() > self.used / 16
    }
}

/// A world's columns, and the policy by which they grow.
pub struct Tables {
    gpu: Arc<Gpu>,
    columns: Columns,
    /// The followers of the features that the last recorded tick uses.
    followers: Vec<Follower>,
    /// Whether tables get only the room that they are known to need.
    is_minimal: bool,
}

impl Tables {
    pub fn new(gpu: Arc<Gpu>, is_minimal: bool) -> Result<Self> {
        let columns = tables::allocate(&gpu)?;
        Ok(Self { gpu, columns, followers: Vec::new(), is_minimal })
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }

    pub fn set_minimal(&mut self, is_minimal: bool) {
        self.is_minimal = is_minimal;
    }

    /// Hands over the buffers that growth has replaced. The caller has to see that their contents are copied.
    pub fn take_old_buffers(&mut self) -> OldBuffers {
        std::mem::take(&mut self.columns.old_buffers)
    }

    /// Takes back old buffers that were handed over, and whose contents may not have been copied.
    pub fn return_old_buffers(&mut self, mut earlier: OldBuffers) {
        earlier.append(self.take_old_buffers());
        self.columns.old_buffers = earlier;
    }

    pub fn limit(&self, table: impl Into<TableId>) -> u32 {
        self.columns.limit(table)
    }

    pub fn capacity(&self, table: impl Into<TableId>) -> u32 {
        self.columns.capacity(table)
    }

    /// Refuses more of something than the device could ever hold.
    pub fn check_limit(&self, table: impl Into<TableId>, needed: u64) -> Result<u32> {
        self.columns.check(table, needed)
    }

    /// Grows a table and its followers together or not at all, so that a failure holds on to no memory.
    pub fn grow(&mut self, table: impl Into<TableId>, capacity: u32) -> Result<()> {
        let table = table.into();
        let mut capacities = vec![(table, self.check_limit(table, capacity.into())?)];
        for follower in self.followers.iter().filter(|follower| follower.source == table) {
            capacities.push(self.capacity_for(follower, capacity));
        }
        self.columns.grow(&self.gpu, &capacities)
    }

    /// The capacity that a follower needs, cut off at its own limit.
    ///
    /// The cut is safe for three reasons. A follower of the bodies has to hold every slot, and `make_room` checks that.
    /// The lists of hits and of streamed contacts are left out of a report if they overflow. All other followers are
    /// narrower than the table that they follow, which reaches its limit first.
    fn capacity_for(&self, follower: &Follower, source_capacity: u32) -> (TableId, u32) {
        (follower.table, (follower.each * source_capacity).min(self.limit(follower.table)))
    }

    /// Makes room for `needed`, and for `wanted` if the device has it.
    fn require(&mut self, table: impl Into<TableId>, needed: u32, wanted: u32) -> Result<()> {
        let table = table.into();
        if needed <= self.capacity(table) {
            return Ok(());
        }
        let wanted = if self.is_minimal { needed } else { wanted.min(self.limit(table)).max(needed) };
        self.grow(table, wanted).or_else(|_| self.grow(table, needed))
    }

    /// Makes room before a tick is recorded: for what the host has made, and for what the GPU is likely to make by
    /// the `last` counters that were read.
    pub fn make_room(&mut self, feature_counts: &FeatureCounts, params: &schema::Tick, last: &Counters) -> Result<()> {
        self.followers = followers(feature_counts, params);
        for follower in self.followers.iter().filter(|follower| follower.source == Table::Bodies.into()) {
            self.check_limit(follower.table, feature_counts.body_slots.into())?;
        }
        let made_by_host = [
            (Table::Bodies, feature_counts.body_slots),
            (Table::Shapes, feature_counts.shape_slots),
            (Table::PoolRecords, feature_counts.pool_records),
            (Table::Joints, feature_counts.joint_slots),
        ];
        for (table, needed) in made_by_host {
            let half_as_much_again = self.capacity(table) / 2 * 3;
            self.require(table, needed, half_as_much_again.max(MIN_CAPACITY))?;
        }
        if !self.is_minimal {
            self.grow_early(feature_counts, last);
        }
        self.grow_followers(feature_counts, params)
    }

    /// Makes room to sort as many events as a report has room for.
    pub fn make_room_to_sort(&mut self, room: SectionLengths) -> Result<()> {
        self.require(Table::SpareTouches, room.touches, room.touches.saturating_mul(2))?;
        self.require(Table::SpareHits, room.hits, room.hits.saturating_mul(2))
    }

    /// Makes room for a new rest index, by the `last` counters that were read.
    pub fn make_room_for_rest_index(&mut self, counts: &FeatureCounts, last: &Counters) -> Result<()> {
        let keys = 2 * counts.body_slots.max(counts.shape_slots);
        self.require(Table::RestKeys, keys, keys + keys / 4)?;
        // Any active pair may be dormant by the time that the index is used.
        let pairs = last[Counter::DormantPairs] + last[Counter::Pairs];
        let items = counts.body_slots + counts.shape_slots + counts.joint_slots + pairs;
        self.require(Table::RestItems, items + items / 8, items + items / 2)
    }

    /// Makes room for a tick's zones, whose mechanisms need so many texels of workspace.
    pub fn make_room_for_zones(&mut self, counts: &FeatureCounts, params: &schema::Tick, texels: u32) -> Result<()> {
        self.require(Table::Workspace, texels, texels + texels / 4)?;
        self.grow_followers(counts, params)
    }

    /// Makes the tables of the features that a tick uses as long as the tables that they follow.
    pub fn grow_followers(&mut self, feature_counts: &FeatureCounts, params: &schema::Tick) -> Result<()> {
        for follower in followers(feature_counts, params) {
            let capacity = self.capacity_for(&follower, self.capacity(follower.source));
            self.columns.grow(&self.gpu, &[capacity])?;
        }
        Ok(())
    }

    /// Grows the tables whose elements the GPU makes before they are full, so that stalls are rare.
    fn grow_early(&mut self, feature_counts: &FeatureCounts, last: &Counters) {
        let if_concave = |per_body: u32| if feature_counts.has_concave() { per_body } else { 0 };
        // The work on concave shapes is listed afresh in each tick, so all of it counts as added.
        let usages = [
            Usage {
                table: Table::SubtreeTasks,
                used: last[Counter::SubtreeTasks],
                added: last[Counter::SubtreeTasks],
                per_body: if_concave(SUBTREE_TASKS_PER_BODY),
            },
            Usage {
                table: Table::TriangleContacts,
                used: last[Counter::TriangleContacts],
                added: last[Counter::TriangleContacts],
                per_body: if_concave(TRIANGLE_CONTACTS_PER_BODY),
            },
            Usage {
                table: Table::Pairs,
                used: last[Counter::KeptPairs] + last[Counter::DormantPairs] + last[Counter::NewPairs],
                added: last[Counter::NewPairs].saturating_sub(last[Counter::DeadPairs]),
                per_body: PAIRS_PER_BODY,
            },
            Usage {
                table: Table::Manifolds,
                used: last[Counter::ManifoldSlots],
                added: last[Counter::WantedManifolds].saturating_sub(last[Counter::RecycledManifolds]),
                per_body: MANIFOLDS_PER_BODY,
            },
        ];
        let bodies = feature_counts.moving_bodies - feature_counts.pieces.saturating_sub(EXPECTED_LOOSE_PIECES);
        for usage in usages {
            let table = usage.table;
            let for_bodies = bodies.max(MIN_MOVING_BODIES) * usage.per_body;
            let expected = (usage.used + usage.headroom()).max(for_bodies).min(self.limit(table));
            if expected > self.capacity(table) {
                // Growth copies the whole table, so one that is filling takes few and large steps.
                let step = self.capacity(table) / if usage.is_filling() { 2 } else { 10 };
                let wanted = expected.max(self.capacity(table) + step).min(self.limit(table));
                // A failure is no fault yet, since the room may never be needed.
                let _ = self.grow(table, wanted).or_else(|_| self.grow(table, expected));
            }
        }
    }

    /// Makes room for what a tick had counted when it `stalled`, and for a fifth more if the device has it.
    pub fn grow_after_stall(&mut self, stalled: &Counters) -> Result<()> {
        let needs: Vec<(TableId, u32)> = match stalled.due_phase() {
            Phase::Search => {
                // These are the sums that `shaders/control/check_pairs.wgsl` tests.
                let old_pairs = stalled[Counter::Pairs] + stalled[Counter::DormantPairs];
                let pairs = old_pairs.saturating_add(stalled[Counter::NewPairs]);
                let ended_touches = stalled[Counter::Touches];
                let touches = if ended_touches == 0 { 0 } else { pairs.saturating_add(ended_touches) };
                vec![(Table::Pairs.into(), pairs), (column::TOUCHES.into(), touches)]
            }
            Phase::Concave => vec![
                (Table::SubtreeTasks.into(), stalled[Counter::SubtreeTasks]),
                (Table::TriangleContacts.into(), stalled[Counter::TriangleContacts]),
            ],
            Phase::Contacts => {
                let in_use = stalled[Counter::ManifoldSlots] - stalled[Counter::FreeManifolds];
                vec![(Table::Manifolds.into(), in_use + stalled[Counter::WantedManifolds])]
            }
            // No other phase stalls for room in a table.
            _ => Vec::new(),
        };
        for (table, needed) in needs {
            self.require(table, needed, needed.saturating_add(needed / 5))?;
        }
        Ok(())
    }
}
