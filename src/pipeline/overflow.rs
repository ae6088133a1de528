//! The host's part when a tick needs more room than the device can give. `stages::overflow` has the GPU's part.
//!
//! Such a tick still finishes, so the world can be read, saved and edited. The application hears of it by an error from
//! the next call that steps, polls or waits.

use super::features::Particles;
use super::growth::Tables;
use crate::base::error::{Error, Result};
use crate::gpu::Gpu;
use crate::model::{Command, Model, ParticleCommand};
use crate::schema::{Counter, Counters, FieldFlags, FieldKind, column};
use crate::stages::overflow::SkipPoint;
use crate::stages::{TickInputs, particles};

/// Which ticks have overflowed, and which of those the application has been told of.
#[derive(Default)]
pub struct Overflows {
    /// The error that the application has yet to be given, with the tick that raised it.
    pending: Option<(u64, Error)>,
    /// The last tick that had been recorded when an error was last given. The application's answer to that error comes
    /// too late for the ticks up to this one, so they raise no error of their own.
    excused_through: u64,
    /// Whether the device's refusal made the last finished tick skip.
    was_last_refused: bool,
    /// Where the next tick skips whatever room it has, because it did in the recording that is being replayed.
    forced_skip: Option<SkipPoint>,
}

impl Overflows {
    pub fn was_last_refused(&self) -> bool {
        self.was_last_refused
    }

    pub fn forced_skip(&self) -> Option<SkipPoint> {
        self.forced_skip
    }

    pub fn force_skip(&mut self, point: Option<SkipPoint>) {
        self.forced_skip = point;
    }

    /// Notes that the next tick has been recorded, with the forced skip if there was one.
    pub fn close_tick(&mut self) {
        self.forced_skip = None;
    }

    /// Notes a finished tick, with the `refusal` that made it skip and the error of [`check_lists`], if it has them.
    pub fn note_finished(&mut self, tick: u64, refusal: Option<Error>, list_error: Option<Error>) {
        self.was_last_refused = refusal.is_some();
        if let Some(error) = refusal.or(list_error)
            && tick > self.excused_through
            && self.pending.is_none()
        {
            self.pending = Some((tick, error));
        }
    }

    /// Gives the pending error, once.
    pub fn raise(&mut self, recorded_tick: u64) -> Result<()> {
        let Some((_, error)) = self.pending.take() else { return Ok(()) };
        self.excused_through = recorded_tick;
        Err(error)
    }

    /// Forgets the ticks that a rollback to `last_kept` undoes.
    pub fn cancel_after(&mut self, last_kept: u64) {
        self.pending.take_if(|(tick, _)| *tick > last_kept);
        self.excused_through = self.excused_through.min(last_kept);
        self.was_last_refused = false;
    }
}

/// Returns an error if a finished tick had more hits or streamed contacts than the device can list.
pub fn check_lists(tables: &Tables, inputs: &TickInputs, counters: &Counters) -> Result<()> {
    let hits = if inputs.params.strongest_hits > 0 { column::ALL_HITS } else { column::HITS };
    tables.check_limit(hits, counters[Counter::AllHits].into())?;
    tables.check_limit(column::CONTACT_REPORTS, counters[Counter::OmittedContacts].into())?;
    Ok(())
}

/// Lets a full set of particles be drained.
///
/// A tick whose emitters would overfill a set is refused before it is recorded. But particles leave a set only during
/// a tick, and after that tick's births, so a full set would be refused for ever. If the application answers the
/// refusal by removing particles, the set's emitters pause until the host knows how many are left. If it answers with a
/// sink or a kill field, which particles may take long to reach, they pause until there is room.
pub fn pause_full_emitters(gpu: &Gpu, model: &mut Model, arrays: &Particles, finished_tick: u64, dt: f32) {
    let tick = model.next_tick();
    for slot in model.particles().slots() {
        let id = model.particles().id_at(slot);
        let mut kill_fields = model.fields().list_of(model.world_of(slot));
        kill_fields.retain(|field| field.kind == FieldKind::Kill);
        let set = model.particle_set_mut(slot);

        // If the device has had no memory to enlarge a set, the set is full at its present capacity.
        let needed = set.next_bound(dt);
        let capacity = arrays.get(id).map_or(0, |arrays| u64::from(arrays.capacity()));
        let was_refused = set.refused_tick == tick;
        let is_stuck = was_refused || set.awaits_drain || set.draining_tick > finished_tick;
        let is_full = particles::check_count(gpu, needed).is_err() || (is_stuck && needed > capacity);

        let has_new_drain =
            set.has_new_sinks || kill_fields.iter().any(|field| field.flags.contains(FieldFlags::CHANGED));
        let has_drain = !set.sinks.is_empty() || !kill_fields.is_empty();
        set.awaits_drain = is_full && has_drain && (set.awaits_drain || (was_refused && has_new_drain));
        if was_refused && set.has_removals() {
            set.draining_tick = tick;
        }
        if is_full && (set.awaits_drain || set.draining_tick > finished_tick) {
            set.is_paused = true;
            model.note(|| Command::Particles(id, ParticleCommand::PauseEmitters));
        }
    }
}
