//! Decides when the tree's leaves are sorted.
//!
//! As shapes move, the order of the leaves decays and searches visit more nodes. The leaves are sorted once the wasted
//! visits add up to the cost of a sort, which is never worse than twice the best policy. The order changes no result,
//! so the host is free to decide from reports that come late.
//!
//! The shapes that can move are at the end of the tree, so most sorts cover only the leaves from some index on.

use crate::schema::{Counter, Counters, HEIGHTS_PER_REFIT, Tick, VISIT_UNIT};

/// The cost of a sort, in visits to nodes: a fixed part for its dispatches, and a part for each leaf.
const SORT_FIXED_COST: f64 = 20_000.0;
const SORT_COST_PER_LEAF: f64 = 100.0;
/// All the leaves are sorted once this many times the cost of doing so has been wasted since the last full sort.
const FULL_SORT_FACTOR: f64 = 4.0;
/// The number of searches after a sort that tell what a search costs in a well-ordered tree.
const BASELINE_SEARCHES: f64 = 256.0;

fn sort_cost(leaves: u32) -> f64 {
    SORT_FIXED_COST + SORT_COST_PER_LEAF * f64::from(leaves)
}

/// Returns the height of the root of a 4-ary tree, rounded up to a whole number of levels of the refit.
fn tree_height(leaves: u32) -> u32 {
    let binary_height = leaves.max(2).next_power_of_two().ilog2();
    binary_height.div_ceil(2).next_multiple_of(HEIGHTS_PER_REFIT)
}

/// Counts the visits that searches have made beyond what they needed just after a sort.
#[derive(Clone, Copy, Default)]
struct Waste {
    baseline_searches: f64,
    baseline_visits: f64,
    total: f64,
}

impl Waste {
    fn observe(&mut self, searches: f64, visits: f64) {
        if self.baseline_searches < BASELINE_SEARCHES {
            self.baseline_searches += searches;
            self.baseline_visits += visits;
        } else {
            let expected_visits = searches * self.baseline_visits / self.baseline_searches;
            self.total += (visits - expected_visits).max(0.0);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sorter {
    since_any_sort: Waste,
    since_full_sort: Waste,
    /// The tick of the last sort. The reports of earlier ticks describe another order.
    sorted_at: u64,
    /// The first leaf that has moved or been added since the last sort.
    first_disturbed: u32,
    /// The number of shapes that have been added or teleported since the last sort, and so may be far from their
    /// neighbours in the tree.
    strays: f64,
    /// The number of searches in the last finished tick.
    last_searches: f64,
    /// The number of leaves in the last recorded tick.
    leaf_count: u32,
    /// The capacity that the tree was laid out for in the last recorded tick.
    leaf_capacity: u32,
}

impl Sorter {
    /// Returns a sorter that sorts every leaf in its first tick. A restored world needs that, since its leaves are in
    /// the order of the slots and have no boxes yet.
    pub fn due() -> Self {
        Self { since_full_sort: Waste { total: f64::MAX, ..Waste::default() }, ..Self::default() }
    }

    /// Takes in the counters of a finished tick.
    pub fn observe(&mut self, tick: u64, counters: &Counters) {
        let searches = f64::from(counters[Counter::MovedShapes]);
        self.last_searches = searches;
        if tick < self.sorted_at {
            return;
        }
        let visits = f64::from(counters[Counter::Visits]) * f64::from(VISIT_UNIT);
        self.since_any_sort.observe(searches, visits);
        self.since_full_sort.observe(searches, visits);
        // In the tick of a sort, the lowest leaf is an index into the old order.
        if tick > self.sorted_at {
            self.first_disturbed = self.first_disturbed.min(counters[Counter::LowestLeaf]);
        }
    }

    /// Decides whether a tick sorts, and fills in the tree's part of its parameters. `placed` is the number of shapes
    /// that the tick adds or teleports.
    pub fn prepare_tick(&mut self, tick: u64, params: &mut Tick, leaf_count: u32, leaf_capacity: u32, placed: u32) {
        self.first_disturbed = self.first_disturbed.min(self.leaf_count);
        self.strays += f64::from(placed);
        let first_sorted = self.first_leaf_to_sort(leaf_count, placed);
        if let Some(first) = first_sorted {
            self.since_any_sort = Waste::default();
            if first == 0 {
                self.since_full_sort = Waste::default();
            }
            self.sorted_at = tick;
            self.first_disturbed = leaf_count;
            self.strays = 0.0;
        }

        // A new capacity or height moves the inner nodes in memory, so all of them have to be fitted again. New leaves
        // need no such care, since they count as moved.
        let has_same_layout =
            leaf_capacity == self.leaf_capacity && tree_height(leaf_count) == tree_height(self.leaf_count);
        params.first_sorted = first_sorted.unwrap_or(leaf_count);
        params.first_refitted = if has_same_layout { first_sorted.unwrap_or(u32::MAX) } else { 0 };
        params.tree_height = tree_height(leaf_count);
        params.leaf_count = leaf_count;
        params.leaf_capacity = leaf_capacity;
        self.leaf_count = leaf_count;
        self.leaf_capacity = leaf_capacity;
    }

    /// Returns the leaf that a sort should start at, or `None` if no sort would pay.
    fn first_leaf_to_sort(&self, leaf_count: u32, placed: u32) -> Option<u32> {
        // The host knows where the leaves of new slots are. The leaf of any other placed shape may be anywhere.
        let appended = leaf_count - self.leaf_count;
        let strays_anywhere = f64::from(placed.saturating_sub(appended));
        let full_waste = self.since_full_sort.total.max(self.cost_of_strays(strays_anywhere));
        let recent_waste = self.since_any_sort.total + self.cost_of_strays(self.strays);

        let first = if full_waste > FULL_SORT_FACTOR * sort_cost(leaf_count) {
            0
        } else if recent_waste > sort_cost(leaf_count - self.first_disturbed) {
            self.first_disturbed
        } else {
            return None;
        };
        if first >= leaf_count {
            return None;
        }
        // Leaving out less than half of the leaves saves little, and a full sort gives a better order.
        Some(if first < leaf_count / 2 { 0 } else { first })
    }

    /// Estimates the visits that stray shapes cause. A stray stretches the boxes above its leaf, so that about half of
    /// all searches go down to it, those of the other strays among them.
    fn cost_of_strays(&self, strays: f64) -> f64 {
        0.5 * strays * (strays + self.last_searches)
    }
}
