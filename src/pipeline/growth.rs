//! When tables grow, and by how much. None of it changes a result.

use super::Pipeline;
use crate::base::error::Result;
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{self, Counters};

/// What a moving body is given room for before anything is known. Pairs are small, and a stall for them repeats the
/// search, so they get a dense heap's need. Manifolds get a loose one's.
const PAIRS_PER_BODY: u32 = 8;
const MANIFOLDS_PER_BODY: u32 = 2;
/// How old the last counts are, with the usual number of ticks in flight.
const TICKS_AHEAD: u32 = 4;

/// A table that holds `each` elements for each one of `source`.
#[derive(Clone, Copy)]
pub struct Follower {
    table: Table,
    source: Table,
    each: u32,
}

/// The followers of the features that a tick uses.
fn followers(feature_counts: &FeatureCounts, params: &schema::Tick) -> Vec<Follower> {
    let has_extras = feature_counts.has_extras || feature_counts.has_restitution || feature_counts.has_streams;
    let lists = [
        (feature_counts.has_touches, Table::Touches, Table::Pairs),
        (feature_counts.has_hits, Table::Hits, Table::Manifolds),
        (feature_counts.has_hits && params.strongest_hits > 0, Table::RankedHits, Table::Manifolds),
        (feature_counts.has_streams, Table::ContactReports, Table::Manifolds),
        (has_extras, Table::Extras, Table::Manifolds),
        (params.may_sleep == 1 || params.wake_all == 1, Table::DormantPairs, Table::Pairs),
        (feature_counts.has_particles, Table::CouplingImpulses, Table::Bodies),
        (params.is_hashed == 1, Table::Digests, Table::Bodies),
        (feature_counts.is_drawn, Table::PreviousPoses, Table::Bodies),
        (feature_counts.has_passes, Table::Exchange, Table::Bodies),
        (feature_counts.has_starts, Table::Starts, Table::Bodies),
        (feature_counts.is_observed, Table::Observed, Table::Bodies),
        (params.may_sleep == 1, Table::Trends, Table::Bodies),
    ];
    let queues =
        Follower { table: Table::Queues, source: Table::Pairs, each: crate::stages::narrow::lanes(feature_counts) };
    let in_use = lists.into_iter().filter(|&(is_used, ..)| is_used);
    in_use.map(|(_, table, source)| Follower { table, source, each: 1 }).chain([queues]).collect()
}

impl Pipeline {
    pub fn limit(&self, table: Table) -> u32 {
        self.columns.limit(table as usize)
    }

    pub fn capacity(&self, table: Table) -> u32 {
        self.columns.capacity(table as usize)
    }

    /// Refuses more of something than the device could ever hold.
    pub fn check_limit(&self, table: Table, needed: u64) -> Result<u32> {
        self.columns.check(table as usize, needed)
    }

    /// A table and its followers grow together or not at all, so a failure holds on to no memory.
    pub fn grow(&mut self, table: Table, capacity: u32) -> Result<()> {
        let mut capacities = vec![(table as usize, self.check_limit(table, capacity.into())?)];
        for follower in self.followers.iter().filter(|follower| follower.source == table) {
            capacities.push(self.capacity_for(follower, capacity));
        }
        self.columns.grow(&self.gpu, &capacities)
    }

    /// A follower stops at its own limit. One of the bodies then still has to hold every slot, which `make_room` checks.
    /// The lists of hits and of streamed contacts are left out of a report that they cannot hold. All others are narrower
    /// than what they follow.
    fn capacity_for(&self, follower: &Follower, source_capacity: u32) -> (usize, u32) {
        (follower.table as usize, (follower.each * source_capacity).min(self.limit(follower.table)))
    }

    /// Makes room for `needed`, and for `wanted` if the device has it.
    fn require(&mut self, table: Table, needed: u32, wanted: u32) -> Result<()> {
        if needed <= self.capacity(table) {
            return Ok(());
        }
        let wanted = if self.is_minimal { needed } else { wanted.min(self.limit(table)).max(needed) };
        self.grow(table, wanted).or_else(|_| self.grow(table, needed))
    }

    /// Before a tick is recorded: room for what the host has made, and early growth for what the GPU makes.
    pub(super) fn make_room(&mut self, feature_counts: &FeatureCounts, params: &schema::Tick) -> Result<()> {
        self.followers = followers(feature_counts, params);
        for follower in self.followers.iter().filter(|follower| follower.source == Table::Bodies) {
            self.check_limit(follower.table, feature_counts.body_slots.into())?;
        }
        let made = [
            (Table::Bodies, feature_counts.body_slots),
            (Table::Shapes, feature_counts.shape_slots),
            (Table::PoolRecords, feature_counts.hull_records),
            (Table::Joints, feature_counts.joint_slots),
        ];
        for (table, needed) in made {
            self.require(table, needed, (self.capacity(table) / 2 * 3).max(64))?;
        }
        if !self.is_minimal {
            self.grow_early(feature_counts);
        }
        self.follow(feature_counts, params)
    }

    /// Keeps the tables of the features in use as long as what they follow.
    pub(super) fn follow(&mut self, feature_counts: &FeatureCounts, params: &schema::Tick) -> Result<()> {
        for follower in followers(feature_counts, params) {
            self.columns.grow(&self.gpu, &[self.capacity_for(&follower, self.capacity(follower.source))])?;
        }
        Ok(())
    }

    fn grow_early(&mut self, feature_counts: &FeatureCounts) {
        let last = self.counters;
        let pairs = last[schema::KEPT_PAIRS] + last[schema::DORMANT_PAIRS] + last[schema::NEW_PAIRS];
        let on_levels = u32::from(feature_counts.has_concave());
        let found = [
            (Table::Parts, last[schema::ALL_PARTS], last[schema::ALL_PARTS], 2 * on_levels),
            (Table::TriangleContacts, last[schema::TRIANGLE_CONTACTS], last[schema::TRIANGLE_CONTACTS], 4 * on_levels),
            (Table::Pairs, pairs, last[schema::NEW_PAIRS], PAIRS_PER_BODY),
            (Table::Manifolds, last[schema::MANIFOLD_SLOTS], last[schema::WANTED_MANIFOLDS], MANIFOLDS_PER_BODY),
        ];
        for (table, used, fresh, per_body) in found {
            // A table that has stopped filling needs less room ahead.
            let ahead = (TICKS_AHEAD * fresh).clamp(used / 64, used / 16);
            let expected = (used + ahead).max(feature_counts.moving_bodies.max(128) * per_body).min(self.limit(table));
            if expected > self.capacity(table) {
                // A failure is no fault yet: the room may never be needed.
                let _ = self.grow(table, expected.max(self.capacity(table) / 10 * 11).min(self.limit(table)));
            }
        }
    }

    /// After a stall: room for what the tick counted.
    pub(super) fn relieve(&mut self, stalled: &Counters) -> Result<()> {
        let pairs = stalled[schema::PAIRS] + stalled[schema::DORMANT_PAIRS];
        let slots = stalled[schema::MANIFOLD_SLOTS] - stalled[schema::FREE_MANIFOLDS];
        let needs = match stalled[schema::DUE_PHASE] {
            schema::PHASE_SEARCH => {
                // As shaders/control/check_pairs.wgsl counts them.
                let (pairs, ends) = (pairs.saturating_add(stalled[schema::NEW_PAIRS]), stalled[schema::TOUCHES]);
                vec![(Table::Pairs, pairs), (Table::Touches, if ends == 0 { 0 } else { pairs.saturating_add(ends) })]
            }
            schema::PHASE_CONCAVE => {
                vec![
                    (Table::Parts, stalled[schema::ALL_PARTS]),
                    (Table::TriangleContacts, stalled[schema::TRIANGLE_CONTACTS]),
                ]
            }
            schema::PHASE_CONTACTS => vec![(Table::Manifolds, slots + stalled[schema::WANTED_MANIFOLDS])],
            _ => {
                self.note_lengths(crate::pipeline::readback::lengths_in(stalled));
                Vec::new()
            }
        };
        needs.into_iter().try_for_each(|(table, needed)| self.require(table, needed, needed.saturating_add(needed / 5)))
    }
}
