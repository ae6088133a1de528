//! The host's part when a tick needs more than the device can give. `stages::overflow` has the GPU's.
//!
//! Such a tick still finishes, so the world can be read, saved and edited. The user hears of it by an error from the
//! next call that steps, polls or waits.

use super::Pipeline;
use crate::layout::{self, Counters};
use crate::model::{Command, Model, ParticleCommand};
use crate::stages::overflow::SkipPoint;
use crate::stages::{Plan, particles};
use crate::state::Table;
use crate::{Error, Result};

/// The error that the user has yet to be given.
#[derive(Default)]
pub struct Overflows {
    /// With the tick that raised it.
    pending: Option<(u64, Error)>,
    /// The last tick that had been recorded when an error was last given. The user could not have helped the ticks
    /// up to this one, so they raise none of their own.
    excused_through: u64,
}

impl Overflows {
    pub fn note(&mut self, tick: u64, error: Error) {
        if tick > self.excused_through && self.pending.is_none() {
            self.pending = Some((tick, error));
        }
    }

    /// Gives the pending error, once.
    pub fn raise(&mut self, recorded_tick: u64) -> Result<()> {
        let Some((_, error)) = self.pending.take() else { return Ok(()) };
        self.excused_through = recorded_tick;
        Err(error)
    }

    pub fn void_after(&mut self, last: u64) {
        self.pending.take_if(|(tick, _)| *tick > last);
        self.excused_through = self.excused_through.min(last);
    }
}

impl Pipeline {
    /// Changes the plan of the first flight, which has stalled for room that the device cannot give.
    pub(super) fn do_without_room(&mut self, refusal: Error) -> Result<()> {
        let flight = &mut self.flights[0];
        let phase = flight.plan.params.phase;
        let is_lack_of_room = matches!(refusal, Error::Limit { .. } | Error::OutOfMemory { .. });
        let Some(point) = SkipPoint::of_phase(phase).filter(|_| is_lack_of_room) else { return Err(refusal) };
        // Triangles are listed afresh in each tick, so no pair that ends holds any.
        if point != SkipPoint::Triangles && flight.plan.reclaims_in != Some(phase) {
            flight.plan.reclaims_in = Some(phase);
        } else {
            flight.plan.skipped_at = Some(point);
            flight.refusal = Some(refusal);
        }
        Ok(())
    }

    /// Refuses a finished tick that had more hits or streamed contacts than the device can list.
    pub(super) fn check_lists(&self, plan: &Plan, counters: &Counters) -> Result<()> {
        let hits = if plan.params.strongest_hits > 0 { Table::RankedHits } else { Table::Hits };
        self.check_limit(hits, counters[layout::ALL_HITS].into())?;
        self.check_limit(Table::ContactReports, counters[layout::OMITTED_CONTACTS].into())?;
        Ok(())
    }

    /// Lets a full set of particles be drained.
    ///
    /// A tick whose emitters would overfill a set is refused before it is recorded. But particles leave a set only in
    /// a tick, and after its births. So if the user answers the refusal by removing some, the set's emitters pause
    /// until the host knows how many are left.
    pub(super) fn pause_full_emitters(&self, model: &mut Model, dt: f32) {
        let tick = model.next_tick;
        for slot in model.particles.slots() {
            if particles::check_count(&self.gpu, model.particles[slot].next_bound(dt)).is_ok() {
                continue;
            }
            let is_new_kill_field =
                |field: &layout::Field| field.kind == layout::FIELD_KILL && field.flags & layout::FIELD_CHANGED != 0;
            let has_new_kill_field = model.fields.list_of(model.world_of(slot)).iter().any(is_new_kill_field);
            let set = &mut model.particles[slot];
            if set.refused_tick == tick && (set.has_removals() || set.has_new_sinks || has_new_kill_field) {
                set.draining_tick = tick;
            }
            if set.draining_tick > self.stats.tick {
                set.is_paused = true;
                let id = model.particles.id_at(slot);
                model.note(|| Command::Particles(id, ParticleCommand::PauseEmitters));
            } else {
                set.refused_tick = tick;
            }
        }
    }
}
