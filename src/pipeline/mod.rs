//! Ticks in flight: recording their commands, taking in their reports, and retrying those that did not run.
//!
//! The host runs ahead of the GPU by up to 32 ticks and never waits for it. So it sizes buffers and dispatches from
//! reports that are several ticks old, and any such guess can be wrong. A wrong guess may cost time, but it must never
//! change a result. The GPU therefore checks each guess, and stalls the tick if the room is too little. The host keeps
//! a tick's inputs until its report has arrived, so that it can make room and record the rest of that tick again.
//!
//! ```text
//! record:  model --(inputs)--> queue --(attempt, step)--> the application's encoder --> GPU
//!                                ^                                                       |
//! poll:                          +---- stalled or not run: grow, retry <---(readback)----+
//!          model <--(delivery)-------- finished <----------------------------------------+
//! ```
//!
//! [`Pipeline`] only passes work between its parts, each of which keeps its own invariants. Start with `queue.rs`,
//! which defines the terms, and `step.rs`, which lists the stages of a tick.

mod attempt;
mod delivery;
mod features;
mod finished;
mod gpu_checkpoint;
mod growth;
mod inputs;
mod overflow;
mod queue;
mod readback;
mod report_size;
mod rollback;
pub mod stats;
mod step;
#[cfg(test)]
mod tests;
mod tick_log;
mod transfer;
mod transforms;
mod warm_up;

use std::sync::Arc;

use features::Features;
use finished::FinishedTicks;
use growth::Tables;
use overflow::Overflows;
use queue::TickQueue;
use readback::ReadbackRing;
use report_size::ReportSizer;
use rollback::History;
use stats::StepStats;
pub use tick_log::{TickLog, TickOutcome};
pub use transforms::TransformOutput;
pub use warm_up::warm_up;

use crate::base::error::{Error, Result};
use crate::base::profile::Profile;
use crate::gpu::{BindGroups, Columns, Gpu, TableId};
use crate::model::{MAX_TICKS_IN_FLIGHT, Model};
use crate::schema::tables::Table;
use crate::stages::SolverLayout;
use crate::stages::overflow::SkipPoint;

/// The GPU's half of a world.
pub struct Pipeline {
    gpu: Arc<Gpu>,
    tables: Tables,
    bind_groups: BindGroups,
    features: Features,
    layout: SolverLayout,
    queue: TickQueue,
    ring: ReadbackRing,
    report_sizer: ReportSizer,
    finished: FinishedTicks,
    overflows: Overflows,
    /// Whether a tick has ever stalled for want of room for pairs, or the user has reserved some.
    needs_pairs: bool,
    history: History,
    tick_log: Option<Box<dyn TickLog>>,
    /// A fault that the world cannot recover from. Every later call that needs the GPU returns it.
    failure: Option<Error>,
}

impl Pipeline {
    /// With `is_minimal`, no buffer gets more room than it is known to need.
    pub fn new(gpu: Arc<Gpu>, is_minimal: bool) -> Result<Self> {
        Ok(Self {
            tables: Tables::new(gpu.clone(), is_minimal)?,
            layout: SolverLayout::default_for(gpu.tuning),
            gpu,
            bind_groups: BindGroups::default(),
            features: Features::default(),
            queue: TickQueue::default(),
            ring: ReadbackRing::default(),
            report_sizer: ReportSizer::default(),
            finished: FinishedTicks::default(),
            overflows: Overflows::default(),
            needs_pairs: false,
            history: History::default(),
            tick_log: None,
            failure: None,
        })
    }

    /// Takes up the settings that concern the host alone, and change no result.
    pub fn configure(&mut self, is_minimal: bool, profile: Profile) {
        self.tables.set_minimal(is_minimal);
        self.ring.set_profile(profile);
    }

    pub fn layout(&self) -> SolverLayout {
        self.layout
    }

    /// Chooses the solver's layout for the ticks that are recorded from now on.
    pub fn set_layout(&mut self, layout: SolverLayout) {
        self.layout = layout;
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    pub fn columns(&self) -> &Columns {
        self.tables.columns()
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    pub fn features_mut(&mut self) -> &mut Features {
        &mut self.features
    }

    /// How many elements a table has room for now.
    pub fn capacity(&self, table: impl Into<TableId>) -> u32 {
        self.tables.capacity(table)
    }

    /// The most elements that a table can hold on this device.
    pub fn limit(&self, table: impl Into<TableId>) -> u32 {
        self.tables.limit(table)
    }

    /// Refuses more elements than a table can ever hold on this device.
    pub fn check_limit(&self, table: impl Into<TableId>, needed: u64) -> Result<u32> {
        self.tables.check_limit(table, needed)
    }

    /// Gives a table room for at least `capacity` elements.
    pub fn grow(&mut self, table: impl Into<TableId>, capacity: u32) -> Result<()> {
        let table = table.into();
        self.tables.grow(table, capacity)?;
        self.needs_pairs |= table == Table::Pairs.into() && capacity > 0;
        Ok(())
    }

    /// The statistics of the last finished tick.
    pub fn stats(&self) -> &StepStats {
        self.finished.stats()
    }

    /// The statistics of as many finished ticks as one poll can take in, oldest first.
    pub fn recent_stats(&self) -> impl Iterator<Item = &StepStats> {
        self.finished.recent_stats()
    }

    fn in_flight(&self) -> u32 {
        self.queue.len() as u32
    }

    /// How many more ticks a frame should record.
    ///
    /// A skipped tick takes several polls to finish. If frames went on adding ticks meanwhile, the application's remedy
    /// would wait behind dozens of ticks that do not fit either. So they are recorded one at a time until one fits.
    pub fn room_for_ticks(&self) -> u32 {
        let is_skipping = self.queue.has_refused_tick() || self.overflows.was_last_refused();
        let max_in_flight = if is_skipping { 1 } else { MAX_TICKS_IN_FLIGHT };
        max_in_flight.saturating_sub(self.in_flight())
    }

    /// A value that changes whenever a tick finishes or is retried.
    pub fn progress(&self) -> (u64, u32) {
        (self.finished.tick(), self.queue.epoch())
    }

    /// Whether the next tick to finish is known to have been submitted. One in the application's encoder never is.
    pub fn is_next_submitted(&self) -> bool {
        self.queue.submitted_tick() > self.finished.tick()
    }

    /// Records the model's next tick with its pending changes, and returns its number. On an error they stay pending.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, model: &mut Model) -> Result<u64> {
        self.unless_failed(|pipeline| pipeline.record_new_tick(encoder, model))
    }

    /// Submits an encoder. Every in-flight tick must be in it, or have been submitted before.
    pub fn submit(&mut self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.queue.note_submission(self.finished.tick());
        self.gpu.submit(encoder).inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Takes in the ticks that have finished, and retries any that the GPU has stalled on or passed over.
    /// Returns whether the device had been idle.
    pub fn poll(&mut self, model: &mut Model) -> Result<bool> {
        self.unless_failed(|pipeline| {
            let was_idle = pipeline.gpu.poll()?;
            pipeline.take_in(model)?;
            Ok(was_idle)
        })
    }

    /// Returns the error of a tick that did not fit the device, once.
    pub fn raise_overflow(&mut self, recorded_tick: u64) -> Result<()> {
        self.overflows.raise(recorded_tick)
    }

    /// Has the next tick skip from `point` on, however much room there is, as it did when a recording was made.
    pub fn force_skip(&mut self, point: Option<SkipPoint>) {
        self.overflows.force_skip(point);
    }

    /// Returns the fault that has ended the world's use of the GPU, if there has been one.
    pub fn check_failure(&self) -> Result<()> {
        match &self.failure {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Does `work` unless the pipeline has failed, and remembers if it finds the device lost.
    fn unless_failed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_failure()?;
        let result = work(self);
        if matches!(result, Err(Error::DeviceLost)) {
            self.failure = Some(Error::DeviceLost);
        }
        result
    }
}
