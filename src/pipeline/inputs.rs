//! Turning the model's pending changes into the inputs of a tick.

use super::{Pipeline, overflow};
use crate::base::error::Result;
use crate::model::{FeatureCounts, Model};
use crate::parallel::Sort;
use crate::schema::tables::Table;
use crate::schema::{self, Counter, Tick, column};
use crate::stages::exchange::Exchange;
use crate::stages::{Rosters, SolverPlan, TickInputs, edits, tree};

impl Pipeline {
    /// The model's feature counts, with those that only the pipeline knows.
    pub(super) fn feature_counts(&self, model: &Model) -> FeatureCounts {
        FeatureCounts {
            is_drawn: self.features.drawing.is_on(),
            has_passes: self.features.exchange.has_passes(),
            has_effects: self.features.effects.has_passes(),
            ..model.feature_counts()
        }
    }

    /// Whether nothing will be active once the ticks in flight have run. This is a deduction and no guess: a world at
    /// rest stays so until a tick brings work.
    fn will_be_at_rest(&self) -> bool {
        self.finished.is_at_rest() && self.history.restored_serial().is_none() && !self.queue.brings_work()
    }

    /// Decides whether the next tick keeps a rest index, and returns whether it builds a new one. If the device has no
    /// room for one, the world does without.
    fn plan_rest_index(&mut self, feature_counts: &FeatureCounts, params: &mut Tick) -> bool {
        let indexer = self.features.indexer;
        let last = self.finished.counters();
        let builds = params.may_sleep == 1
            && indexer.is_due(self.queue.next_serial(), feature_counts, last)
            && self.tables.make_room_for_rest_index(feature_counts, last).is_ok();
        params.keeps_rest_index = (builds || (params.may_sleep == 1 && indexer.has_built())).into();
        builds
    }

    /// Grows the tables for the model's next tick, and uploads all that the tick reads.
    ///
    /// The tick may still be refused after this, so the edits and requests stay pending. For the same reason the
    /// tree's sorter is not changed: the state that it has once the tick is recorded is returned with the inputs.
    pub(super) fn gather_inputs(&mut self, model: &mut Model) -> Result<(TickInputs, tree::Sorter)> {
        let mut params = model.next_params();
        model.prepare_tick();
        let tick = model.next_tick();
        let feature_counts = self.feature_counts(model);
        let plan = SolverPlan::new(self.layout, &feature_counts);
        params.has_groups = plan.has_groups.into();
        let builds_rest_index = self.plan_rest_index(&feature_counts, &mut params);
        self.tables.make_room(&feature_counts, &params, self.finished.counters())?;
        overflow::pause_full_emitters(&self.gpu, model, &self.features.particles, self.finished.tick(), params.dt);
        let uploads = model.uploads(self.gpu.binding_limit().0);

        let mut sorter = self.features.sorter();
        let leaf_capacity = self.capacity(Table::Shapes);
        sorter.prepare_tick(tick, &mut params, feature_counts.shape_slots, leaf_capacity, uploads.placed_shapes);
        let sorted_leaves = params.leaf_count - params.first_sorted;

        let gpu = &*self.gpu;
        let features = &mut self.features;
        let fields = features.fields.upload(gpu, model, feature_counts.has_expiries)?;
        let water = features.water.upload(gpu, model)?;
        let exchange = features.exchange.upload(gpu, model)?;
        let gravities = if feature_counts.has_gravities { Some(features.gravities.upload(gpu, model)?) } else { None };
        let uploaded = edits::Uploaded::new(gpu, &uploads)?;
        let particles = features.particles.upload(gpu, model, &params)?;
        let needs_particle_worlds = plan.has_groups && !particles.is_empty();
        let particle_worlds =
            needs_particle_worlds.then(|| features.particles.worlds_with_particles(gpu, model)).transpose()?;
        let sort = if sorted_leaves > 0 { Some(Sort::new(gpu, sorted_leaves)?) } else { None };
        let rosters = Rosters::upload(gpu, model)?;
        let upload_bytes = uploaded.bytes()
            + rosters.bytes()
            + fields.upload_bytes
            + exchange.as_ref().map_or(0, Exchange::upload_bytes)
            + particles.upload_bytes()
            + features.rays.upload_bytes();

        let edited_bodies: u32 = self.queue.inputs().map(|earlier| earlier.uploads.edited_bodies).sum();
        let awake_bodies = self.finished.counters()[Counter::KeptBodies] + edited_bodies + uploaded.edited_bodies;

        let mut inputs = TickInputs {
            params: Tick {
                number: (tick - 1) as u32,
                serial: self.queue.next_serial(),
                rewinds_to: self.history.restored_serial().unwrap_or(0),
                cell_size: model.cells().size(),
                key_cell_size: feature_counts.key_cell_size,
                bucket_bits: column::bucket_bits(feature_counts.body_slots, awake_bodies),
                body_slots: feature_counts.body_slots,
                has_sensors: feature_counts.has_sensors.into(),
                joint_starts: feature_counts.joint_starts(),
                joint_slots: feature_counts.joint_slots,
                substeps: model.config().substeps,
                sums_friction: feature_counts.sums_friction().into(),
                has_fractures: feature_counts.has_fractures.into(),
                has_requests: feature_counts.has_requests.into(),
                ..params
            },
            feature_counts,
            plan,
            upload_bytes,
            uploads: uploaded,
            written_geometry: schema::GeometryWrite::spans(&uploads.geometry),
            is_saved: model.config().rollback_ticks > 0,
            particles,
            particle_worlds,
            sort,
            builds_rest_index,
            fields: fields.buffer,
            has_changed_fields: fields.has_changed,
            water,
            blast_rows: if feature_counts.has_blasts { model.fields().blast_rows() } else { Vec::new() },
            rosters,
            ray_batches: features.rays.batches().to_vec(),
            exchange,
            effects: features.effects.upload(gpu)?,
            keeps_hits_on_gpu: features.effects.keeps_hits_on_gpu,
            gravities,
            joint_graph: model.joints().graph().clone(),
            mechanisms: None,
            reclaims_in: None,
            skipped_at: self.overflows.forced_skip(),
            is_idle: false,
        };
        inputs.is_idle = self.will_be_at_rest() && !inputs.brings_work();
        if !inputs.is_idle {
            // A failure is no fault yet. The tick stalls if it does need zones, and then the room is asked for again.
            let _ = self.features.zones.provide_for(&self.gpu, &mut self.tables, &mut inputs);
        }
        Ok((inputs, sorter))
    }
}
