//! Which optional columns a tick needs.

use super::narrow;
use crate::gpu::TableId;
use crate::model::FeatureCounts;
use crate::schema::tables::{Feature, Table};
use crate::schema::{Tick, column};

/// A table that has to hold `each` elements for every element of `source`.
#[derive(Clone, Copy, PartialEq)]
pub struct Follower {
    pub table: TableId,
    pub source: TableId,
    pub each: u32,
}

/// Says whether a tick runs the kernels that use a feature's columns.
fn is_used(feature: Feature, counts: &FeatureCounts, params: &Tick) -> bool {
    match feature {
        Feature::TouchEvents => counts.has_touches,
        Feature::Hits => counts.has_hits,
        Feature::RankedHits => counts.has_hits && params.strongest_hits > 0,
        Feature::StreamedContacts => counts.has_streams,
        Feature::ContactExtras => counts.has_extras || counts.has_restitution || counts.sums_friction(),
        Feature::Sleepers => params.may_sleep == 1 || params.wake_all == 1,
        Feature::Particles => counts.has_particles,
        Feature::Hashes => params.is_hashed == 1,
        Feature::Drawing => counts.is_drawn,
        Feature::UserPasses => counts.has_passes,
        Feature::PublicHits => counts.has_effects && counts.has_hits,
        Feature::PublicContacts => counts.has_effects && counts.has_streams,
        Feature::Resets => counts.has_starts,
        Feature::Observations => counts.is_observed,
        Feature::Sleep => params.may_sleep == 1,
        Feature::RestIndex => params.keeps_rest_index == 1,
        Feature::Groups => params.has_groups == 1,
        Feature::GeneralJoints => counts.has_general_joints,
        Feature::Zones => params.has_zones == 1,
        Feature::Fracture => counts.has_fractures,
        Feature::Projectiles => counts.has_projectiles,
        Feature::Walkers => counts.has_walkers,
        Feature::MaskedFields => counts.has_masked_fields,
        Feature::Water => counts.has_water,
    }
}

/// Lists the tables whose capacity has to follow another table's in a tick. They are those of the optional features
/// that the tick uses, and that of the narrow phase's queues.
pub fn followers(counts: &FeatureCounts, params: &Tick) -> Vec<Follower> {
    let mut followers = Vec::new();
    for column in column::declarations() {
        if column.feature.is_some_and(|feature| is_used(feature, counts, params)) {
            followers.push(Follower { table: column.table.id(column.feature), source: column.table.into(), each: 1 });
        }
    }
    followers.sort_by_key(|follower| follower.table);
    followers.dedup();
    followers.push(Follower {
        table: Table::Queues.into(),
        source: Table::Pairs.into(),
        each: narrow::queue_segments(counts),
    });
    followers
}
