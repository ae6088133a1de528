//! The history of recent ticks, and going back to one of them.
//!
//! A rollback must not wait for the GPU, and may go back to a tick that has not finished. That makes two things hard.
//!
//! The host never has the model "as of tick n". When it records tick n, the model holds the edits up to n, but only the
//! reports that have come by then. A checkpoint keeps that mixture as it was, and later reports are kept beside it.
//! Going back takes in the missing reports again, in an order in which they might really have come.
//!
//! The ticks that a rollback cancels may have been submitted already, or may be submitted later. They can go on writing
//! to their readback slots and GPU checkpoints, so those are used again only once their reports have arrived.

use std::collections::{HashMap, VecDeque};
use std::ops::{Range, RangeInclusive};

use super::Pipeline;
use super::features::{FeatureCheckpoint, Features};
use super::gpu_checkpoint::{GpuCheckpoint, PendingRestore};
use super::queue::TickQueue;
use super::readback::{Arrival, PendingReadback, ReadbackRing};
use super::stats::StepStats;
use crate::base::error::{Error, Result};
use crate::gpu::{Columns, Gpu, OldBuffers, Recorder, Store};
use crate::model::{Model, TickReport};
use crate::stages::{TickInputs, edits};

/// The host's state just after a tick was recorded.
struct HostCheckpoint {
    serial: u32,
    model: Model,
    /// The last tick whose report the model had taken in.
    finished_tick: u64,
    features: FeatureCheckpoint,
    /// The records of the geometry pool that later ticks may have written.
    overwritten_geometry: Vec<Range<u32>>,
}

impl HostCheckpoint {
    fn tick(&self) -> u64 {
        self.model.next_tick() - 1
    }
}

/// The buffers that the last attempt at a cancelled tick may still write to.
struct CancelledAttempt {
    readback: PendingReadback,
    checkpoint: Option<GpuCheckpoint>,
}

/// The host's state at the tick that a rollback returns to.
struct PastState {
    model: Model,
    features: FeatureCheckpoint,
    /// The statistics of the last report that was taken in again, if there was one.
    stats: Option<StepStats>,
}

#[derive(Default)]
pub struct History {
    /// One checkpoint for each kept tick, oldest first and with no gaps.
    host_checkpoints: VecDeque<HostCheckpoint>,
    /// The reports that the oldest checkpoint had not taken in, oldest first.
    reports: VecDeque<(TickReport<'static>, StepStats)>,
    /// What the latest attempt at each tick saves to, by the tick's serial.
    gpu_checkpoints: HashMap<u32, GpuCheckpoint>,
    /// The buffers of GPU checkpoints that are no longer needed, for new ones to use.
    spares: Vec<Store>,
    cancelled: Vec<CancelledAttempt>,
    /// The rollback that the next tick has to carry out on the GPU.
    restore: Option<PendingRestore>,
}

impl History {
    /// The GPU memory of all checkpoints and spares.
    pub fn bytes(&self) -> u64 {
        let of_cancelled = self.cancelled.iter().filter_map(|attempt| attempt.checkpoint.as_ref());
        let checkpoint_bytes: u64 = self.gpu_checkpoints.values().chain(of_cancelled).map(GpuCheckpoint::bytes).sum();
        checkpoint_bytes + self.spares.iter().map(Store::held_bytes).sum::<u64>()
    }

    /// The buffers for an attempt to save its tick to, or `None` if the tick is not kept.
    pub fn allocate_checkpoint(
        &mut self,
        gpu: &Gpu,
        columns: &Columns,
        inputs: &TickInputs,
    ) -> Result<Option<GpuCheckpoint>> {
        if !inputs.is_saved {
            return Ok(None);
        }
        GpuCheckpoint::new(gpu, columns, inputs, &mut self.spares).map(Some)
    }

    /// Keeps what an attempt saves to. That of an earlier attempt at the tick is dropped, and not used again, since a
    /// stale encoder may still copy into it.
    pub fn store_checkpoint(&mut self, serial: u32, checkpoint: GpuCheckpoint) {
        self.gpu_checkpoints.insert(serial, checkpoint);
    }

    /// The serial of the tick that the GPU has yet to go back to.
    pub fn restored_serial(&self) -> Option<u32> {
        self.restore.as_ref().map(|restore| restore.serial)
    }

    /// Hands over the rollback that the GPU has yet to carry out.
    pub fn take_restore(&mut self) -> Option<PendingRestore> {
        self.restore.take()
    }

    /// Records the commands of a rollback, which start by copying `old_buffers`.
    pub fn record_restore(&self, recorder: &mut Recorder<'_>, restore: &PendingRestore, old_buffers: &OldBuffers) {
        self.gpu_checkpoints[&restore.serial].restore(recorder, restore, old_buffers);
    }

    /// Keeps the host's state just after a tick has been recorded, and lets go of ticks that are now too old.
    pub fn keep_tick(
        &mut self,
        model: &Model,
        serial: u32,
        written_geometry: &[Range<u32>],
        finished_tick: u64,
        features: &Features,
    ) {
        for checkpoint in &mut self.host_checkpoints {
            checkpoint.overwritten_geometry.extend_from_slice(written_geometry);
        }
        let depth = model.config().rollback_ticks as usize;
        while self.host_checkpoints.len() > depth {
            self.host_checkpoints.pop_front();
        }
        if depth > 0 {
            self.host_checkpoints.push_back(HostCheckpoint {
                serial,
                model: model.checkpoint(),
                finished_tick,
                features: features.checkpoint(),
                overwritten_geometry: Vec::new(),
            });
        }
        match self.host_checkpoints.front() {
            Some(oldest) => self.reports.retain(|(report, _)| report.tick > oldest.finished_tick),
            None => self.reports.clear(),
        }
    }

    pub fn keep_report(&mut self, report: TickReport<'_>, stats: &StepStats) {
        if !self.host_checkpoints.is_empty() {
            self.reports.push_back((report.into_owned(), stats.clone()));
        }
    }

    /// Takes back the GPU checkpoints and readback slots that nothing can still need or write to.
    pub fn recycle(&mut self, queue: &TickQueue, ring: &mut ReadbackRing) {
        let restored_serial = self.restored_serial();
        let is_needed = |serial: u32| {
            self.host_checkpoints.iter().any(|checkpoint| checkpoint.serial == serial)
                || queue.uses_checkpoint(serial)
                || restored_serial == Some(serial)
        };
        for (_, checkpoint) in self.gpu_checkpoints.extract_if(|&serial, _| !is_needed(serial)) {
            self.spares.extend(checkpoint.into_stores());
        }
        for mut attempt in std::mem::take(&mut self.cancelled) {
            match attempt.readback.arrival() {
                Ok(Arrival::Pending) => self.cancelled.push(attempt),
                Ok(Arrival::Arrived(report)) => {
                    drop(report);
                    ring.give_back(attempt.readback);
                    if let Some(checkpoint) = attempt.checkpoint {
                        self.spares.extend(checkpoint.into_stores());
                    }
                }
                Ok(Arrival::Never) | Err(_) => {}
            }
        }
        if self.host_checkpoints.is_empty() {
            self.spares.clear();
        }
    }

    fn kept_ticks(&self) -> Option<RangeInclusive<u64>> {
        Some(self.host_checkpoints.front()?.tick()..=self.host_checkpoints.back()?.tick())
    }

    /// Forgets all that came after a kept tick, readies the GPU's way back to it, and rebuilds the host's state there.
    /// On an error nothing has changed.
    fn go_back_to(&mut self, gpu: &Gpu, tick: u64) -> Result<PastState> {
        let index = (tick - self.host_checkpoints[0].tick()) as usize;
        let checkpoint = &self.host_checkpoints[index];
        let geometry_writes = checkpoint.model.geometry_writes_over(&checkpoint.overwritten_geometry);
        let geometry = edits::Uploaded::of_geometry(gpu, &geometry_writes)?;
        self.restore = Some(PendingRestore { serial: checkpoint.serial, geometry });

        let mut model = checkpoint.model.checkpoint();
        let mut last_stats = None;
        self.reports.retain(|(report, _)| report.tick <= tick);
        for (report, stats) in &self.reports {
            if report.tick > checkpoint.finished_tick {
                model.take_in(report);
                model.forget_through(report.tick);
                last_stats = Some(stats);
            }
        }
        let past = PastState { model, features: checkpoint.features.clone(), stats: last_stats.cloned() };
        self.host_checkpoints.truncate(index + 1);
        Ok(past)
    }

    /// Holds on to a cancelled tick's buffers until its last attempt can no longer write to them.
    fn cancel(&mut self, serial: u32, readback: Option<PendingReadback>) {
        let checkpoint = self.gpu_checkpoints.remove(&serial);
        if let Some(readback) = readback {
            self.cancelled.push(CancelledAttempt { readback, checkpoint });
        }
    }
}

impl Pipeline {
    /// The ticks that a rollback can go back to. While a recording is made, none lies before its first tick, since the
    /// recording's snapshot already holds the edits of that tick.
    pub fn kept_ticks(&self) -> Option<RangeInclusive<u64>> {
        let (mut first, last) = self.history.kept_ticks()?.into_inner();
        if let Some(log) = &self.tick_log {
            first = first.max(log.first_tick());
        }
        (first <= last).then_some(first..=last)
    }

    /// Takes the host back to the end of a kept tick. The GPU follows at the start of the next tick.
    pub fn roll_back(&mut self, model: &mut Model, tick: u64) -> Result<()> {
        self.check_failure()?;
        self.check_kept(tick)?;
        let past = self.history.go_back_to(&self.gpu, tick)?;
        if let Some(stats) = past.stats {
            self.finished.roll_back_to(stats);
        }
        model.rewind_to(past.model, self.finished.tick());
        self.features.roll_back_to(past.features);

        // Whether a cancelled tick has copied its old buffers is not known. To copy them again is harmless, so they
        // pass to the next tick.
        let mut old_buffers = OldBuffers::default();
        for cancelled in self.queue.cancel_after(tick, self.finished.tick()) {
            old_buffers.append(cancelled.old_buffers);
            self.history.cancel(cancelled.serial, cancelled.readback);
        }
        self.tables.return_old_buffers(old_buffers);
        self.overflows.cancel_after(tick);
        if let Some(log) = &mut self.tick_log {
            log.cancel_after(tick);
        }
        Ok(())
    }

    fn check_kept(&self, tick: u64) -> Result<()> {
        let cause = match self.kept_ticks() {
            Some(kept) if kept.contains(&tick) => return Ok(()),
            Some(kept) => format!("ticks {} to {} are kept", kept.start(), kept.end()),
            None => "none is kept: set `rollback_ticks`, and record a tick".into(),
        };
        Err(Error::NotKept { tick, cause })
    }
}
