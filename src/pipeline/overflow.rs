//! The host's part when a tick needs more than the device can give. `stages::overflow` has the GPU's.
//!
//! Such a tick still finishes, so the world can be read, saved and edited. The user hears of it by an error from the
//! next call that steps, polls or waits.

use super::Pipeline;
use crate::base::error::{Error, Result};
use crate::model::{Command, MOST_IN_FLIGHT, Model, ParticleCommand};
use crate::schema::tables::Table;
use crate::schema::{self, Counters};
use crate::stages::overflow::SkipPoint;
use crate::stages::{TickInputs, particles};

/// The error that the user has yet to be given.
#[derive(Default)]
pub struct Overflows {
    /// With the tick that raised it.
    pending: Option<(u64, Error)>,
    /// The last tick that had been recorded when an error was last given. The user could not have helped the ticks
    /// up to this one, so they raise none of their own.
    excused_through: u64,
    /// Whether the last finished tick was skipped.
    pub was_last_skipped: bool,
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
        self.was_last_skipped = false;
    }
}

impl Pipeline {
    /// How many more ticks a frame should record.
    ///
    /// A skipped tick takes several polls to finish. If frames went on adding ticks meanwhile, the user's remedy would
    /// wait behind dozens that do not fit either. So they are recorded one at a time until one fits.
    pub fn room_for_ticks(&self) -> u32 {
        let is_skipping = self.flights.iter().any(|flight| flight.refusal.is_some());
        let most = if is_skipping || self.overflows.was_last_skipped { 1 } else { MOST_IN_FLIGHT };
        most.saturating_sub(self.in_flight())
    }

    /// Changes the plan of the first flight, which has stalled for room that the device cannot give.
    pub(super) fn do_without_room(&mut self, refusal: Error) -> Result<()> {
        let flight = &mut self.flights[0];
        let phase = flight.inputs.params.phase;
        let is_lack_of_room = matches!(refusal, Error::Limit { .. } | Error::OutOfMemory { .. });
        let Some(point) = SkipPoint::of_phase(phase).filter(|_| is_lack_of_room) else { return Err(refusal) };
        // Triangles are listed afresh in each tick, so no pair that ends holds any.
        if point != SkipPoint::Triangles && flight.inputs.reclaims_in != Some(phase) {
            flight.inputs.reclaims_in = Some(phase);
        } else {
            flight.inputs.skipped_at = Some(point);
            flight.refusal = Some(refusal);
        }
        Ok(())
    }

    /// Refuses a finished tick that had more hits or streamed contacts than the device can list.
    pub(super) fn check_lists(&self, inputs: &TickInputs, counters: &Counters) -> Result<()> {
        let hits = if inputs.params.strongest_hits > 0 { Table::RankedHits } else { Table::Hits };
        self.check_limit(hits, counters[schema::ALL_HITS].into())?;
        self.check_limit(Table::ContactReports, counters[schema::OMITTED_CONTACTS].into())?;
        Ok(())
    }

    /// Lets a full set of particles be drained.
    ///
    /// A tick whose emitters would overfill a set is refused before it is recorded. But particles leave a set only in
    /// a tick, and after its births. So if the user answers the refusal by removing some, the set's emitters pause
    /// until the host knows how many are left. If the answer is a sink or a kill field, which particles may take long to
    /// reach, they pause until there is room.
    pub(super) fn pause_full_emitters(&self, model: &mut Model, dt: f32) {
        let tick = model.next_tick;
        for slot in model.particles.slots() {
            let id = model.particles.id_at(slot);
            let mut kill_fields = model.fields.list_of(model.world_of(slot));
            kill_fields.retain(|field| field.kind == schema::FIELD_KILL);
            let set = &mut model.particles[slot];

            // A set that the device has had no memory to enlarge is full at its present capacity.
            let needed = set.next_bound(dt);
            let capacity = self.particle_arrays.get(&id).map_or(0, |arrays| u64::from(arrays.capacity));
            let was_refused = set.refused_tick == tick;
            let is_stuck = was_refused || set.awaits_drain || set.draining_tick > self.stats.tick;
            let is_full = particles::check_count(&self.gpu, needed).is_err() || (is_stuck && needed > capacity);

            let has_new_drain =
                set.has_new_sinks || kill_fields.iter().any(|field| field.flags & schema::FIELD_CHANGED != 0);
            let has_drain = !set.sinks.is_empty() || !kill_fields.is_empty();
            set.awaits_drain = is_full && has_drain && (set.awaits_drain || (was_refused && has_new_drain));
            if was_refused && set.has_removals() {
                set.draining_tick = tick;
            }
            if is_full && (set.awaits_drain || set.draining_tick > self.stats.tick) {
                set.is_paused = true;
                model.note(|| Command::Particles(id, ParticleCommand::PauseEmitters));
            }
        }
    }
}
