//! Blocking, async and pipelined stepping.

use std::time::Duration;

use super::World;
use crate::base::error::{Error, Result};
use crate::gpu::WaitMode;
use crate::model::MAX_TICKS_IN_FLIGHT;
use crate::pipeline::stats::StepStats;

/// How often a wait polls for its tick while the device is busy with later ones.
const POLL_INTERVAL: Duration = Duration::from_micros(250);
/// How many polls of an idle device it takes to conclude that a tick was never submitted. One is not enough, because
/// another thread that polls the device may be about to deliver the tick's report.
const MAX_IDLE_POLLS: u32 = 2000;

impl World {
    /// The most ticks that can be recorded and not yet taken in.
    pub const MAX_TICKS_IN_FLIGHT: u32 = MAX_TICKS_IN_FLIGHT;

    /// Runs one tick, waits for it, and returns its number. This suits a tool, a test or a server.
    ///
    /// # Errors
    /// Fails as [`record_step`](Self::record_step) and [`poll`](Self::poll) do. If the error is left over from an
    /// earlier tick, no new tick is run, which [`recorded_tick`](Self::recorded_tick) shows. In a browser the call is
    /// refused, and does nothing.
    pub fn step(&mut self) -> Result<u64> {
        crate::gpu::block_on(self.step_with(WaitMode::Block))
    }

    /// Does as [`step`](Self::step) without blocking, on any executor. If the future is dropped, its tick may still be
    /// in flight.
    pub async fn step_async(&mut self) -> Result<u64> {
        self.step_with(WaitMode::Yield).await
    }

    pub(crate) async fn step_with(&mut self, wait_mode: WaitMode) -> Result<u64> {
        wait_mode.check()?;
        self.wait_with(self.recorded_tick(), wait_mode).await?;
        self.raise_overflow()?;
        let tick = self.submit_step()?;
        self.wait_with(tick, wait_mode).await?;
        self.model.note_prompt_tick();
        self.raise_overflow()?;
        Ok(tick)
    }

    /// Returns the error of a tick that did not fit on the device, if one has yet to be returned.
    fn raise_overflow(&mut self) -> Result<()> {
        self.pipeline.raise_overflow(self.recorded_tick())
    }

    /// Records the next tick, with the edits made so far, into your encoder. Returns the tick's number.
    ///
    /// This neither submits nor waits. Submit the encoder to the world's queue, and call [`poll`](Self::poll) once a
    /// frame. If the encoder is dropped, or submitted out of order, `poll` records the tick again.
    ///
    /// # Errors
    /// Fails if [`MAX_TICKS_IN_FLIGHT`](Self::MAX_TICKS_IN_FLIGHT) ticks are in flight, if there are too many undrained
    /// events, or if the device has no room. The edits then stay queued.
    pub fn record_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<u64> {
        let most = self.model.config().max_event_backlog;
        if let Some(events) = self.model.event_backlog_beyond(most) {
            return Err(Error::EventBacklog { events, most });
        }
        self.pipeline.record(encoder, &mut self.model)
    }

    /// Records the next tick into an encoder of its own, and submits that. Returns the tick's number.
    ///
    /// This does not wait, so call [`poll`](Self::poll) once a frame. Use it in place of
    /// [`record_step`](Self::record_step) if you have no encoder to share.
    ///
    /// # Errors
    /// Fails as [`record_step`](Self::record_step) does, and if the driver refuses the submission.
    pub fn submit_step(&mut self) -> Result<u64> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let tick = self.record_step(&mut encoder)?;
        self.pipeline.submit(encoder)?;
        Ok(tick)
    }

    /// Takes in the ticks that have finished, without waiting, and returns the last one's number. To take a tick in is
    /// to update the mirror, the events and the statistics from its report. If a tick ran out of room, this grows the
    /// buffer, and submits the rest of that tick and the ticks behind it.
    ///
    /// # Errors
    /// Returns [`Error::Limit`] or [`Error::OutOfMemory`] if a tick needed more room than the device can give. That
    /// tick has been [skipped](crate::EventKind::TickSkipped): its edits took effect, but nothing moved. The world can
    /// still be read, edited and saved, and goes on once enough bodies have been removed or filtered. The error comes
    /// once for all the ticks that had been recorded by then.
    ///
    /// Returns [`Error::DeviceLost`], from then on, if the device is lost or does not run what it is given. The world
    /// can still be read. wgpu panics when it finds a loss, and Talus catches that panic. A build with
    /// `panic = "abort"` aborts instead.
    ///
    /// # Panics
    /// This polls the device, so a panic in one of your own wgpu callbacks passes through it. The world is unharmed.
    pub fn poll(&mut self) -> Result<u64> {
        self.pipeline.poll(&mut self.model)?;
        self.raise_overflow()?;
        Ok(self.finished_tick())
    }

    /// Blocks until a tick has finished and been taken in.
    ///
    /// # Errors
    /// Fails as [`poll`](Self::poll) does, and if the tick has not been recorded and submitted.
    pub fn wait(&mut self, tick: u64) -> Result<()> {
        crate::gpu::block_on(self.wait_with(tick, WaitMode::Block))?;
        self.raise_overflow()
    }

    /// Does as [`wait`](Self::wait) without blocking, on any executor.
    pub async fn wait_async(&mut self, tick: u64) -> Result<()> {
        self.wait_with(tick, WaitMode::Yield).await?;
        self.raise_overflow()
    }

    /// Waits until a tick has been taken in. A tick that overflows finishes like any other, and its error is left for
    /// the caller to raise.
    pub(crate) async fn wait_with(&mut self, tick: u64, wait_mode: WaitMode) -> Result<()> {
        if tick > self.recorded_tick() {
            return Err(Error::TickNotSubmitted { tick: self.recorded_tick() + 1 });
        }
        let mut idle_polls = 0;
        while self.finished_tick() < tick {
            let before = self.pipeline.progress();
            if tick == self.recorded_tick() {
                self.pipeline.gpu().idle(wait_mode).await?;
            }
            let was_idle = self.pipeline.poll(&mut self.model)?;
            if self.pipeline.progress() != before {
                idle_polls = 0;
                continue;
            }
            if was_idle && !self.pipeline.is_next_submitted() {
                idle_polls += 1;
            }
            if idle_polls == MAX_IDLE_POLLS {
                return Err(Error::TickNotSubmitted { tick: self.finished_tick() + 1 });
            }
            self.pipeline.gpu().pause(wait_mode, POLL_INTERVAL).await?;
        }
        Ok(())
    }

    /// The number of the last tick that was recorded, or 0.
    pub fn recorded_tick(&self) -> u64 {
        self.model.next_tick() - 1
    }

    /// The number of the last tick that was taken in, or 0.
    pub fn finished_tick(&self) -> u64 {
        self.stats().tick
    }

    /// The counts and times of the last tick that was taken in.
    pub fn stats(&self) -> &StepStats {
        self.pipeline.stats()
    }

    /// The stats of the last [`MAX_TICKS_IN_FLIGHT`](Self::MAX_TICKS_IN_FLIGHT) ticks that were taken in, oldest
    /// first. One [`poll`](Self::poll) can take in several ticks, and a profiler that reads these misses none.
    pub fn recent_stats(&self) -> impl Iterator<Item = &StepStats> {
        self.pipeline.recent_stats()
    }
}
