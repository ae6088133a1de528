//! The ticks that have been recorded and have not yet finished.
//!
//! Recording a tick's commands does not mean that they will run. The application may drop the encoder or submit it out
//! of order, the tick may stall for lack of room, and so may a tick before it. The host cannot take back commands that
//! it has handed out, and it learns what happened only some ticks later. So the GPU decides. Its counters name the
//! serial and the phase that are due, and an attempt that does not match them does nothing. See
//! `shaders/control/begin.wgsl`.
//!
//! | term | meaning |
//! | --- | --- |
//! | attempt | One set of commands for a tick, from some phase to its end. Most ticks need only one. |
//! | serial | A tick's place in the order of execution. Unlike a tick's number, it is not reused after a rollback. |
//! | phase | A point within a tick at which an attempt can start. |
//! | stall | The GPU stops at the start of a phase, because that phase needs more room than a buffer has. |
//! | epoch | How often the queue has been retried. The GPU ignores attempts of an earlier epoch than it has seen. |
//!
//! Reports are read strictly in order. If the oldest tick did not finish then no later one did, so only the oldest can
//! be stalled, and a retry makes a new attempt at every tick in the queue.

use std::collections::VecDeque;

use super::gpu_checkpoint::PendingRestore;
use super::readback::{Arrival, PendingReadback, ReadbackRing, Report};
use super::stats::StepStats;
use crate::base::error::{Error, Result};
use crate::gpu::{Allocations, Gpu, OldBuffers};
use crate::schema::{Counter, Counters, Phase, Tick};
use crate::stages::TickInputs;
use crate::stages::overflow::SkipPoint;

/// A driver can fail a submission and say nothing. The device counts as lost once this many attempts at a tick in a
/// row have come back without having run.
const MAX_IDLE_ATTEMPTS: u32 = 4;
/// This is more stalls than all the phases of one tick can need. A tick that exceeds it will never finish, so the
/// device counts as lost then too.
const MAX_STALLS: u32 = 32;

/// All that is needed to make another attempt at a tick.
pub struct InFlightTick {
    inputs: TickInputs,
    /// The buffers whose contents the tick copies into their larger successors before it starts.
    old_buffers: OldBuffers,
    /// The rollback that the tick carries out before it starts.
    restore: Option<PendingRestore>,
    /// The report of the latest attempt. It is `None` while the tick waits for a new attempt.
    readback: Option<PendingReadback>,
    stats: StepStats,
    /// How many attempts in a row have come back without having run.
    idle_attempts: u32,
    /// The device's refusal to give room, if the tick is skipped because of it.
    refusal: Option<Error>,
}

/// What has become of the oldest tick in the queue.
pub enum Outcome {
    /// There is no tick, or its report has not arrived.
    Waiting,
    /// It stalled or did not run, so the whole queue has to be retried.
    NeedsRetry,
    /// It has finished, and has left the queue.
    Finished(Box<FinishedTick>),
}

/// A tick that has finished on the GPU, with its report still mapped.
pub struct FinishedTick {
    pub inputs: TickInputs,
    /// What the tick cost the host. The counts from its report are not filled in yet.
    pub stats: StepStats,
    /// The device's refusal to give room, if the tick was skipped because of it.
    pub refusal: Option<Error>,
    pub report: Report,
    /// This goes back to the ring once `report` has been dropped.
    pub readback: PendingReadback,
}

/// A tick that a rollback has taken out of the queue. Its last attempt may still run, and write to `readback`.
pub struct CancelledTick {
    pub serial: u32,
    pub old_buffers: OldBuffers,
    pub readback: Option<PendingReadback>,
}

/// The in-flight ticks, oldest first.
#[derive(Default)]
pub struct TickQueue {
    ticks: VecDeque<InFlightTick>,
    /// The counters with which the oldest tick stalled, until the host has made room for what they ask.
    stall: Option<Counters>,
    epoch: u32,
    next_serial: u32,
    /// The last tick that the pipeline has submitted itself. It cannot know what the application has submitted.
    submitted_tick: u64,
}

impl InFlightTick {
    pub fn inputs(&self) -> &TickInputs {
        &self.inputs
    }

    pub fn old_buffers(&self) -> &OldBuffers {
        &self.old_buffers
    }

    pub fn restore(&self) -> Option<&PendingRestore> {
        self.restore.as_ref()
    }

    /// Has the next attempt start at the phase where the last one stalled. That one has copied the old buffers and
    /// carried out the rollback already, and to do either again would undo its work.
    fn resume_at(&mut self, phase: Phase) {
        self.inputs.params.phase = phase.into();
        self.old_buffers = OldBuffers::default();
        self.restore = None;
        self.stats.stalls += 1;
        self.idle_attempts = 0;
    }
}

impl TickQueue {
    pub fn len(&self) -> usize {
        self.ticks.len()
    }

    pub fn get(&self, index: usize) -> &InFlightTick {
        &self.ticks[index]
    }

    /// The inputs of each tick, oldest first.
    pub fn inputs(&self) -> impl Iterator<Item = &TickInputs> + Clone {
        self.ticks.iter().map(InFlightTick::inputs)
    }

    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut TickInputs> {
        self.ticks.iter_mut().map(|tick| &mut tick.inputs)
    }

    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    pub fn next_serial(&self) -> u32 {
        self.next_serial
    }

    pub fn stall(&self) -> Option<Counters> {
        self.stall
    }

    pub fn submitted_tick(&self) -> u64 {
        self.submitted_tick
    }

    /// Whether any tick is being skipped because the device refused it room.
    pub fn has_refused_tick(&self) -> bool {
        self.ticks.iter().any(|tick| tick.refusal.is_some())
    }

    /// Whether any tick in the queue could disturb a world that is at rest.
    pub fn brings_work(&self) -> bool {
        self.ticks.iter().any(|tick| tick.restore.is_some() || tick.inputs.brings_work())
    }

    /// Whether a tick in the queue will write or read the GPU checkpoint of `serial`.
    pub fn uses_checkpoint(&self, serial: u32) -> bool {
        self.ticks.iter().any(|tick| {
            tick.inputs.params.serial == serial || tick.restore().is_some_and(|restore| restore.serial == serial)
        })
    }

    /// The GPU memory of the ticks' uploads and readback buffers.
    pub fn bytes(&self) -> u64 {
        let mut bytes = 0;
        for tick in &self.ticks {
            bytes += tick.inputs.uploads.bytes();
            if let Some(readback) = &tick.readback {
                bytes += readback.held_bytes();
            }
        }
        bytes
    }

    /// Appends a tick that has had no attempt yet, and returns its index. Its inputs must carry `next_serial`.
    pub fn push(
        &mut self,
        tick: u64,
        inputs: TickInputs,
        old_buffers: OldBuffers,
        restore: Option<PendingRestore>,
    ) -> usize {
        debug_assert_eq!(inputs.params.serial, self.next_serial);
        self.next_serial = self.next_serial.wrapping_add(1);
        self.ticks.push_back(InFlightTick {
            stats: StepStats { tick, upload_bytes: inputs.upload_bytes, ..StepStats::default() },
            inputs,
            old_buffers,
            restore,
            readback: None,
            idle_attempts: 0,
            refusal: None,
        });
        self.ticks.len() - 1
    }

    /// Readies a tick for a new attempt.
    pub fn begin_attempt(&mut self, index: usize) {
        // A skipped tick leaves its requests to sleep to the tick after it.
        if index > 0 && self.ticks[index - 1].inputs.defers_sleep_orders() {
            self.ticks[index].inputs.feature_counts.has_sleep_requests = true;
        }
        // The last attempt gives up its timestamp queries before the new one asks for any.
        self.ticks[index].readback = None;
    }

    /// Notes that an attempt has been recorded, and will report through `readback`.
    pub fn end_attempt(&mut self, index: usize, readback: PendingReadback) {
        let tick = &mut self.ticks[index];
        tick.stats.add_passes(readback.passes());
        tick.stats.readback_bytes += readback.used_bytes();
        tick.stats.upload_bytes += size_of::<Tick>() as u64;
        tick.readback = Some(readback);
    }

    pub fn charge_allocations(&mut self, index: usize, allocations: Allocations) {
        self.ticks[index].stats.add_allocations(allocations);
    }

    /// Notes that every tick in the queue has been submitted.
    pub fn note_submission(&mut self, finished_tick: u64) {
        self.submitted_tick = finished_tick + self.ticks.len() as u64;
    }

    /// Reads the oldest tick's report, if it has arrived.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], if the report cannot be mapped or shows that the tick will never finish.
    pub fn poll_oldest(&mut self, gpu: &Gpu, ring: &mut ReadbackRing) -> Result<Outcome> {
        let Some(tick) = self.ticks.front_mut() else { return Ok(Outcome::Waiting) };
        let Some(readback) = &mut tick.readback else { return Ok(Outcome::NeedsRetry) };
        let report = match readback.arrival()? {
            Arrival::Pending => return Ok(Outcome::Waiting),
            Arrival::Never => {
                tick.readback = None;
                return Ok(Outcome::NeedsRetry);
            }
            Arrival::Arrived(report) => report,
        };
        let readback = tick.readback.take().expect("the report came through this readback");
        if let Some(profiler) = readback.profiler() {
            tick.stats.add_readings(gpu, readback.passes(), profiler, report.readings());
        }

        // A tick's last kernel makes the next serial due.
        let counters = report.counters();
        if counters[Counter::DueTick] == tick.inputs.params.serial.wrapping_add(1) {
            let InFlightTick { inputs, stats, refusal, .. } = self.ticks.pop_front().expect("it was just read");
            return Ok(Outcome::Finished(Box::new(FinishedTick { inputs, stats, refusal, report, readback })));
        }
        drop(report);
        ring.give_back(readback);
        self.note_unfinished(counters)?;
        Ok(Outcome::NeedsRetry)
    }

    /// Tells a stall of the oldest tick from an attempt that did not run, by the counters that the attempt reported.
    fn note_unfinished(&mut self, counters: Counters) -> Result<()> {
        let tick = &mut self.ticks[0];
        let phase = counters.due_phase();
        let has_run = counters[Counter::DueTick] == tick.inputs.params.serial && counters[Counter::Epoch] == self.epoch;
        if has_run && phase != Phase::Start {
            tick.resume_at(phase);
            self.stall = Some(counters);
        } else {
            tick.idle_attempts += 1;
        }
        if phase == Phase::Aborted || tick.idle_attempts == MAX_IDLE_ATTEMPTS || tick.stats.stalls > MAX_STALLS {
            return Err(Error::DeviceLost);
        }
        Ok(())
    }

    /// Notes that the stalled tick has been given room, or has been told how to do without.
    pub fn clear_stall(&mut self) {
        self.stall = None;
    }

    /// Changes the inputs of the stalled tick, for which the device has refused more room. The first time in a phase,
    /// the tick is told to reclaim the room of the pairs that end in it. The second time, it is told to skip.
    ///
    /// # Errors
    /// `refusal` itself, if it is not for lack of room or the stalled phase cannot be skipped.
    pub fn do_without_room(&mut self, refusal: Error) -> Result<()> {
        let tick = &mut self.ticks[0];
        let phase = tick.inputs.params.phase.get();
        if !matches!(refusal, Error::Limit { .. } | Error::OutOfMemory { .. }) {
            return Err(refusal);
        }
        let Some(point) = SkipPoint::of_phase(phase) else { return Err(refusal) };
        // Triangles are listed afresh in each tick, so a pair that ends has none to give back.
        if point != SkipPoint::Triangles && tick.inputs.reclaims_in != Some(phase) {
            tick.inputs.reclaims_in = Some(phase);
        } else {
            tick.inputs.skipped_at = Some(point);
            tick.refusal = Some(refusal);
        }
        Ok(())
    }

    /// Starts a new epoch, in which every tick gets a new attempt.
    ///
    /// All those attempts bind the buffers as they are now, so the oldest tick has to fill every buffer that has grown.
    /// `latest_old_buffers` are those that were replaced since the newest tick was pushed.
    pub fn begin_retry(&mut self, latest_old_buffers: OldBuffers) {
        let mut old_buffers = OldBuffers::default();
        for tick in &mut self.ticks {
            old_buffers.append(std::mem::take(&mut tick.old_buffers));
        }
        old_buffers.append(latest_old_buffers);
        self.ticks[0].old_buffers = old_buffers;
        self.epoch += 1;
    }

    /// Takes out the ticks after `last_kept`, and returns them oldest first.
    pub fn cancel_after(&mut self, last_kept: u64, finished_tick: u64) -> Vec<CancelledTick> {
        let mut cancelled = Vec::new();
        for tick in self.ticks.drain((last_kept - finished_tick) as usize..) {
            let serial = tick.inputs.params.serial;
            cancelled.push(CancelledTick { serial, old_buffers: tick.old_buffers, readback: tick.readback });
        }
        if self.ticks.is_empty() {
            self.stall = None;
        }
        self.submitted_tick = self.submitted_tick.min(last_kept);
        // The cancelled ticks may still run to their end. Leaving out a serial keeps the next tick from becoming due
        // that way, before its rollback has run.
        self.next_serial = self.next_serial.wrapping_add(1);
        cancelled
    }
}
