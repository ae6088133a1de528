//! What the stages record a tick from.

use std::ops::Range;
use std::sync::Arc;

use super::edits::Uploaded;
use super::effects::Effects;
use super::exchange::Exchange;
use super::overflow::SkipPoint;
use super::particles::ParticleInputs;
use super::{Rosters, SolverPlan};
use crate::gpu::{Buffer, KeptGroups, Store};
use crate::model::{FeatureCounts, JointGraph};
use crate::parallel::Sort;
use crate::query::RayBatch;
use crate::schema::{Phase, Tick};

/// Everything that is needed to record a tick. It is kept until the tick has finished, since a stall calls for a
/// further attempt.
pub struct TickInputs {
    pub params: Tick,
    pub feature_counts: FeatureCounts,
    pub plan: SolverPlan,
    pub uploads: Uploaded,
    /// The ranges of the geometry pool that the uploads overwrite.
    pub written_geometry: Vec<Range<u32>>,
    /// Whether the state after the tick is kept for rollback.
    pub is_saved: bool,
    /// The scratch for sorting the tree's leaves, if the tick does that.
    pub sort: Option<Sort>,
    pub builds_rest_index: bool,
    /// The list of fields, if there are any or a body's lifetime ends.
    pub fields: Option<Buffer>,
    pub has_changed_fields: bool,
    pub water: Option<super::water::WaterInputs>,
    /// The rows of the list of fields in which some world has a blast.
    pub blast_rows: Vec<u32>,
    pub rosters: Rosters,
    pub ray_batches: Vec<RayBatch>,
    pub particles: ParticleInputs,
    /// Which worlds have particles, if any has and the tick has groups.
    pub particle_worlds: Option<Arc<(Buffer, KeptGroups)>>,
    pub exchange: Option<Exchange>,
    pub effects: Option<Effects>,
    /// Whether the hits are left out of the report.
    pub keeps_hits_on_gpu: bool,
    /// The gravity of each world, if any may have its own.
    pub gravities: Option<Buffer>,
    pub joint_graph: JointGraph,
    /// The plan of that graph's mechanisms, if the tick is recorded with zones.
    pub mechanisms: Option<Store>,
    pub upload_bytes: u64,
    /// The phase that starts by taking back the room of pairs that have ended, because the device has no more to give.
    pub reclaims_in: Option<Phase>,
    /// What did not fit, if the rest of the tick is skipped from there on.
    pub skipped_at: Option<SkipPoint>,
    /// Whether nothing can happen in the tick, so that none of its stages is recorded.
    pub is_idle: bool,
}

impl TickInputs {
    /// Lists the buffers that are read back with the tick's report, each with the bytes to read.
    pub fn attachments(&self) -> Vec<(&Buffer, Range<u64>)> {
        let from_start = |(buffer, bytes)| (buffer, 0..bytes);
        let mut attachments = Vec::new();
        for batch in &self.ray_batches {
            attachments.extend(batch.attachments().map(from_start));
        }
        attachments.extend(self.particles.attachments());
        if let Some(exchange) = &self.exchange {
            attachments.extend(exchange.attachments().map(from_start));
        }
        attachments
    }

    /// Says whether the tick is skipped although bodies were told to sleep in it. The next tick has to see to those.
    pub fn defers_sleep_orders(&self) -> bool {
        self.skipped_at.is_some() && self.feature_counts.has_sleep_requests
    }

    /// Says whether the tick has work to do even if nothing is active as it starts.
    pub fn brings_work(&self) -> bool {
        // The fields are all named, so that a new one does not compile until it has been considered here.
        let Self {
            params,
            feature_counts,
            uploads,
            sort,
            builds_rest_index,
            has_changed_fields,
            ray_batches,
            particles,
            exchange,
            skipped_at,
            // The rest act only on what is active, or follow from the fields above.
            plan: _,
            effects: _,
            keeps_hits_on_gpu: _,
            particle_worlds: _,
            written_geometry: _,
            is_saved: _,
            fields: _,
            water: _,
            blast_rows: _,
            rosters: _,
            gravities: _,
            joint_graph: _,
            mechanisms: _,
            upload_bytes: _,
            reclaims_in: _,
            is_idle: _,
        } = self;
        let changes_the_world = uploads.has_edits() || *has_changed_fields || feature_counts.has_sleep_requests;
        let passes_over_the_world =
            *builds_rest_index || params.wake_all == 1 || params.reexamine == 1 || params.rehash == 1;
        let changes_the_tree = sort.is_some() || params.first_refitted < params.leaf_count;
        let has_output = !ray_batches.is_empty() || !particles.is_empty() || exchange.is_some();
        changes_the_world || passes_over_the_world || changes_the_tree || has_output || skipped_at.is_some()
    }

    /// Says whether the tick finds and solves zones.
    pub fn has_zones(&self) -> bool {
        self.mechanisms.is_some()
    }

    /// Says whether any body can be asleep as the tick starts.
    pub fn has_sleepers(&self) -> bool {
        self.params.may_sleep == 1 || self.params.wake_all == 1
    }
}
