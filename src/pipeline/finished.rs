//! What the host remembers of the ticks that it has taken in.

use std::collections::VecDeque;

use bytemuck::Zeroable;

use super::stats::StepStats;
use crate::model::MAX_TICKS_IN_FLIGHT;
use crate::schema::{COLORS_WITH_JACOBI, Counter, Counters};

/// The counters of all that one tick hands on for the next to work on.
const WORK_FOR_THE_NEXT_TICK: [Counter; 7] = [
    Counter::ListedBodies,
    Counter::ListedShapes,
    Counter::ListedJoints,
    Counter::Pairs,
    Counter::PendingPieces,
    Counter::WakeRequestedAhead,
    Counter::WakeRequested,
];

/// The statistics of as many finished ticks as one poll can take in, and the counters of the last.
pub struct FinishedTicks {
    latest: StepStats,
    /// The ticks before the latest, oldest first.
    earlier: VecDeque<StepStats>,
    /// The counters that were last read. They size dispatches and buffers, and decide no result, so a rollback leaves
    /// them as they are.
    counters: Counters,
    /// Whether the latest tick is known to have left nothing active.
    is_at_rest: bool,
    /// The most contact rows that have belonged to no group in any tick, as far as is known.
    most_loose_rows: u32,
}

impl Default for FinishedTicks {
    fn default() -> Self {
        Self::starting_at(0, Counters::zeroed())
    }
}

impl FinishedTicks {
    /// The start of a world whose state is that after `tick`.
    pub fn starting_at(tick: u64, counters: Counters) -> Self {
        Self {
            latest: StepStats { tick, ..StepStats::default() },
            earlier: VecDeque::new(),
            counters,
            is_at_rest: false,
            // Nothing is known of how the sleepers of a snapshot were solved.
            most_loose_rows: counters[Counter::DormantPairs],
        }
    }

    /// The number of the last finished tick.
    pub fn tick(&self) -> u64 {
        self.latest.tick
    }

    pub fn stats(&self) -> &StepStats {
        &self.latest
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    pub fn most_loose_rows(&self) -> u32 {
        self.most_loose_rows
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }

    /// The statistics that are remembered, oldest first.
    pub fn recent_stats(&self) -> impl Iterator<Item = &StepStats> {
        // The entry that a world starts with describes no tick, and is the only one without dispatches.
        self.earlier.iter().chain([&self.latest]).filter(|stats| stats.dispatches > 0)
    }

    /// Adds the next tick, and fills in its statistics from its counters.
    pub fn push(&mut self, stats: StepStats, counters: Counters, is_skipped: bool) {
        let stats = StepStats {
            awake_bodies: counters[Counter::KeptBodies],
            pairs: counters[Counter::KeptPairs] - counters[Counter::DeadPairs],
            manifolds: counters[Counter::Constraints],
            contacts: counters[Counter::Touching],
            joints: counters[Counter::KeptJoints],
            uncolored: counters[Counter::UncoloredContacts],
            zones: counters[Counter::Zones],
            ..stats
        };
        if self.earlier.len() + 1 == MAX_TICKS_IN_FLIGHT as usize {
            self.earlier.pop_front();
        }
        self.earlier.push_back(std::mem::replace(&mut self.latest, stats));
        self.counters = counters;
        let loose_rows = (0..COLORS_WITH_JACOBI).map(|color| counters[Counter::ColorSizes(color)]).sum();
        self.most_loose_rows = self.most_loose_rows.max(loose_rows);
        // A skipped tick leaves some of its work to the next.
        self.is_at_rest = !is_skipped && WORK_FOR_THE_NEXT_TICK.iter().all(|&counter| counters[counter] == 0);
    }

    /// Takes over the statistics of `old`, which has finished the same tick.
    pub fn take_stats_of(&mut self, old: Self) {
        self.latest = old.latest;
        self.earlier = old.earlier;
    }

    /// Makes an earlier tick the latest again, and forgets those after it.
    pub fn roll_back_to(&mut self, stats: StepStats) {
        self.earlier.retain(|earlier| earlier.tick < stats.tick);
        self.latest = stats;
        self.is_at_rest = false;
    }
}
