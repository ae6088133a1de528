//! The hook through which a recording follows the ticks, without the pipeline knowing about files.

use std::any::Any;

use super::Pipeline;
use crate::model::Command;
use crate::stages::exchange::PassOutputs;
use crate::stages::overflow::SkipPoint;
use crate::stages::particles::ParticlePassOutputs;

/// Keeps what is needed to run each tick again.
pub trait TickLog: Any + Send + Sync {
    /// The first tick of the log. A rollback cannot go back to an earlier one.
    fn first_tick(&self) -> u64;

    /// Appends the next tick, with the edits that were made before it.
    fn add_tick(&mut self, edits: Vec<Command>);

    /// Completes the entry of a tick whose report has arrived.
    fn finish_tick(&mut self, outcome: TickOutcome);

    /// Drops the ticks after `tick`, which a rollback has cancelled.
    fn cancel_after(&mut self, tick: u64);
}

/// What a log learns of a tick only from its report.
pub struct TickOutcome {
    pub tick: u64,
    pub hash: u64,
    /// What the user's passes wrote during the tick.
    pub pass_outputs: PassOutputs,
    pub particle_pass_outputs: Vec<ParticlePassOutputs>,
    /// Where the tick was skipped, if the device had no room for it.
    pub skipped_at: Option<SkipPoint>,
    /// The last tick that has finished and that no rollback can cancel.
    pub settled_tick: u64,
}

impl Pipeline {
    /// Logs every tick from the next one on. No tick may be in flight.
    pub fn set_tick_log(&mut self, log: Box<dyn TickLog>) {
        self.tick_log = Some(log);
    }

    pub fn tick_log(&self) -> Option<&dyn TickLog> {
        self.tick_log.as_deref()
    }

    /// Stops logging, and returns the log.
    pub fn take_tick_log(&mut self) -> Option<Box<dyn TickLog>> {
        self.tick_log.take()
    }
}
