//! The tree of fat boxes: refitted over what moved in every tick, and sorted when that would pay.
//! Its order changes no result, so the host is free to decide that from reports that come late.

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::{Counter, Counters, Tick, VISIT_UNIT};

const LEAVES: Kernel = Kernel::new("tree/leaves");
const KEYS: Kernel = Kernel::new("tree/keys");
const RELINK: Kernel = Kernel::new("tree/relink");
const REFIT: Kernel = Kernel::new("tree/refit");
pub const KERNELS: &[Kernel] = &[LEAVES, KEYS, RELINK, REFIT];

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Tick { leaf_count, first_sorted, first_refitted, tree_height, .. } = inputs.params;
    recorder.run(LEAVES, Counter::MovedShapes.indirect());

    if let Some(sort) = &inputs.sort {
        let size = Size::Items(leaf_count - first_sorted);
        let columns = recorder.columns;
        let pair = |names: [&str; 2]| names.map(|name| columns.get(name, false));
        for (word, bytes) in (0..).zip([4, 4, 2]).take(2 + usize::from(inputs.feature_counts.is_batch)) {
            recorder.run_at(KEYS, size, word);
            sort.record_bytes(
                recorder,
                bytes,
                pair(["sort_keys", "sort_values"]),
                pair(["spare_keys", "spare_values"]),
            );
        }
        recorder.run(RELINK, size);
    }

    let changed = leaf_count.saturating_sub(estimate.counters[Counter::LowestLeaf].min(first_refitted));
    for level in (0..tree_height).step_by(2) {
        recorder.run_at(REFIT, Size::Items((changed.max(leaf_count / 1024) >> (2 * level + 4)) + 2), level);
    }
}

/// The cost of a sort in visits to nodes: a fixed part for its dispatches, and a part per leaf.
fn sort_cost(leaves: u32) -> f64 {
    20_000.0 + 100.0 * f64::from(leaves)
}

/// The visits that searches have spent beyond what they took just after a sort.
#[derive(Clone, Copy, Default)]
struct Waste {
    /// The first searches after the sort, and their visits.
    searches: f64,
    visits: f64,
    total: f64,
}

impl Waste {
    fn observe(&mut self, searches: f64, visits: f64) {
        if self.searches < 256.0 {
            self.searches += searches;
            self.visits += visits;
        } else {
            self.total += (visits - searches * self.visits / self.searches).max(0.0);
        }
    }
}

/// Sorts once as much has been wasted as a sort costs, which is never worse than twice the best policy.
/// Most sorts cover only the end of the tree, where the shapes that move are.
#[derive(Clone, Copy, Default)]
pub struct Sorter {
    since_any: Waste,
    since_full: Waste,
    /// The tick of the last sort, before which reports describe another order.
    sorted_at: u64,
    /// Since the last sort: the first leaf that has moved, and how many shapes were put far from their leaves.
    first_disturbed: u32,
    placed: f64,
    last_searches: f64,
    leaf_count: u32,
    leaf_capacity: u32,
}

impl Sorter {
    /// For leaves that name their shapes and nothing else, which a sort mends.
    pub fn due() -> Self {
        Self { since_full: Waste { total: f64::MAX, ..Waste::default() }, ..Self::default() }
    }

    pub fn observe(&mut self, tick: u64, params: &Tick, counters: &Counters) {
        let searches = f64::from(counters[Counter::MovedShapes]);
        self.last_searches = searches;
        if tick < self.sorted_at {
            return;
        }
        let visits = f64::from(counters[Counter::Visits]) * f64::from(VISIT_UNIT);
        self.since_any.observe(searches, visits);
        self.since_full.observe(searches, visits);
        // A sort tick's figure is a leaf of the old order.
        if tick > self.sorted_at {
            self.first_disturbed = self.first_disturbed.min(counters[Counter::LowestLeaf]);
            let refitted = params.leaf_count.saturating_sub(counters[Counter::LowestLeaf]);
            self.since_any.total += f64::from(refitted.saturating_sub(counters[Counter::KeptShapes]));
        }
    }

    /// Fills in the tree's part of a tick's parameters.
    pub fn inputs(&mut self, tick: u64, params: &mut Tick, leaf_count: u32, leaf_capacity: u32, placed: u32) {
        let appended = leaf_count - self.leaf_count;
        self.first_disturbed = self.first_disturbed.min(self.leaf_count);
        self.placed += f64::from(placed);
        // A shape that is far from its neighbours in the tree is looked at by nearly every search.
        let cost_of = |strays: f64| 0.5 * strays * (strays + self.last_searches);
        let in_unknown_leaves = f64::from(placed.saturating_sub(appended));

        let mut first = leaf_count;
        if self.since_full.total.max(cost_of(in_unknown_leaves)) > 4.0 * sort_cost(leaf_count) {
            first = 0;
        } else if self.since_any.total + cost_of(self.placed) > sort_cost(leaf_count - self.first_disturbed) {
            first = self.first_disturbed;
        }
        if first < leaf_count {
            // Little is saved by leaving out a short start, and the order is better whole.
            first = if first < leaf_count / 2 { 0 } else { first };
            let since_full = if first == 0 { Waste::default() } else { self.since_full };
            *self = Self {
                since_any: Waste::default(),
                since_full,
                sorted_at: tick,
                first_disturbed: leaf_count,
                placed: 0.0,
                ..*self
            };
        }

        // New leaves count as moved. The levels above the leaves lie elsewhere for a new capacity or height.
        let height = |leaves: u32| (leaves.max(2).next_power_of_two().ilog2().div_ceil(2)).next_multiple_of(2);
        let is_laid_out = leaf_capacity == self.leaf_capacity && height(leaf_count) == height(self.leaf_count);
        params.first_sorted = first;
        params.first_refitted = if !is_laid_out {
            0
        } else if first < leaf_count {
            first
        } else {
            u32::MAX
        };
        params.tree_height = height(leaf_count);
        (params.leaf_count, params.leaf_capacity) = (leaf_count, leaf_capacity);
        (self.leaf_count, self.leaf_capacity) = (leaf_count, leaf_capacity);
    }
}
