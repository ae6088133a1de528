//! Taking in finished ticks: each report goes to the model, and to whatever else has waited for it.

use std::borrow::Cow;

use super::Pipeline;
use super::overflow;
use super::queue::{FinishedTick, Outcome};
use super::readback::Report;
use super::report_size::SectionLengths;
use super::tick_log::TickOutcome;
use crate::base::error::Result;
use crate::model::{Model, TickReport};
use crate::schema::{BodyFlags, Counter};
use crate::stages::{TickInputs, exchange};

impl Pipeline {
    /// Takes in every tick that has finished, in order, and retries the rest if the oldest of them needs it.
    pub(super) fn take_in(&mut self, model: &mut Model) -> Result<()> {
        self.history.recycle(&self.queue, &mut self.ring);
        loop {
            match self.queue.poll_oldest(&self.gpu, &mut self.ring)? {
                Outcome::Waiting => return Ok(()),
                Outcome::NeedsRetry => return self.retry(),
                Outcome::Finished(tick) => self.finish_tick(*tick, model),
            }
        }
    }

    fn finish_tick(&mut self, finished: FinishedTick, model: &mut Model) {
        let FinishedTick { inputs, mut stats, refusal, report, readback } = finished;
        let tick = stats.tick;
        let counters = report.counters();
        stats.gpu_bytes = self.gpu_bytes() + readback.held_bytes();
        self.finished.push(stats, counters, inputs.skipped_at.is_some());
        self.deliver(&report, &inputs, model);
        drop(report);
        self.ring.give_back(readback);
        inputs.particles.give_back(&mut self.features.particles.staging);

        let list_error = overflow::check_lists(&self.tables, &inputs, &counters).err();
        self.overflows.note_finished(tick, refusal, list_error);
        self.features.observe(tick, &inputs.params, &counters);
        let mut lengths = SectionLengths::counted_in(&counters);
        // A body that was reported only because it was edited says nothing about the ticks to come.
        lengths.bodies = lengths.bodies.min(counters[Counter::KeptBodies]);
        self.report_sizer.observe(lengths);
    }

    fn gpu_bytes(&self) -> u64 {
        self.tables.columns().bytes()
            + self.features.particles.pools.bytes()
            + self.ring.bytes()
            + self.history.bytes()
            + self.queue.bytes()
    }

    /// Hands out the report of the tick that has just finished.
    fn deliver(&mut self, report: &Report, inputs: &TickInputs, model: &mut Model) {
        let tick = self.finished.tick();
        let counters = report.counters();
        let is_skipped = inputs.skipped_at.is_some();

        // The attachments come in the order of `TickInputs::attachments`. A tick without an exchange lacks the last
        // four, which then read as empty.
        let mut attachments = report.attachments();
        let mut next_attachment = || attachments.next().unwrap_or_default();
        for batch in &inputs.ray_batches {
            let results = bytemuck::cast_slice(next_attachment());
            batch.deliver(model, results, bytemuck::cast_slice(next_attachment()));
        }
        let mut sets = Vec::new();
        let mut particle_pass_outputs = Vec::new();
        for set in inputs.particles.sets() {
            let (report, outputs) = set.deliver(std::array::from_fn(|_| next_attachment()), is_skipped);
            sets.push(report);
            particle_pass_outputs.extend(outputs);
        }
        // Events are in the order of the sets, whichever pools those are in.
        sets.sort_by_key(|report| report.id);
        let observations = bytemuck::cast_slice(next_attachment());
        let forces = next_attachment();
        let actions = next_attachment();
        let resets = next_attachment();

        let tick_report = TickReport {
            tick,
            bodies: Cow::Borrowed(report.section(Counter::ReportedBodies)),
            touches: Cow::Borrowed(report.section(Counter::Touches)),
            hits: Cow::Borrowed(if inputs.keeps_hits_on_gpu { &[] } else { report.section(Counter::Hits) }),
            omitted_hits: counters[Counter::AllHits].saturating_sub(counters[Counter::Hits]),
            contacts: Cow::Borrowed(report.section(Counter::ContactReports)),
            joints: Cow::Borrowed(report.section(Counter::JointReports)),
            water: Cow::Borrowed(report.section(Counter::WaterReports)),
            water_fields: inputs.water.as_ref().map(|water| water.fields.clone()),
            sets,
            observations: Cow::Borrowed(observations),
            hash: (inputs.params.is_hashed == 1).then(|| counters.hash()),
            has_sleep_events: inputs.params.announced.contains(BodyFlags::SLEPT),
            is_skipped,
            defers_sleep_orders: inputs.defers_sleep_orders(),
        };
        model.take_in(&tick_report);
        model.forget_through(tick);

        // A tick is settled once it has finished and no rollback can undo it.
        let settled_tick = self.kept_ticks().map_or(tick, |kept| tick.min(*kept.start()));
        if let Some(log) = &mut self.tick_log {
            log.finish_tick(TickOutcome {
                tick,
                hash: counters.hash(),
                pass_outputs: exchange::PassOutputs::decode([forces, actions, resets]),
                particle_pass_outputs,
                skipped_at: inputs.skipped_at,
                settled_tick,
            });
        }
        self.history.keep_report(tick_report, self.finished.stats());
    }
}
