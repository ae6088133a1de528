//! The events that the user has not drained yet.

use std::collections::VecDeque;

use super::touch_log::{TouchChange, TouchLog, Touching};
use crate::model::event::{Event, EventKind};

/// Begins and ends are queued only by `push_touch`, so the touch log always matches what the user has been told.
#[derive(Default)]
pub struct EventQueue {
    events: VecDeque<Event>,
    touch_log: TouchLog,
}

impl EventQueue {
    /// The queue of a world that starts from a snapshot of `tick`. `has_history` says whether that snapshot's world
    /// raised begins and ends before then.
    pub(super) fn starting_at(tick: u64, touching: &Touching, has_history: bool) -> Self {
        Self { events: VecDeque::new(), touch_log: TouchLog::starting_at(tick, touching, has_history) }
    }

    /// The undrained events, oldest first.
    pub fn events(&self) -> &VecDeque<Event> {
        &self.events
    }

    pub(super) fn touch_log(&self) -> &TouchLog {
        &self.touch_log
    }

    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = Event> + use<> {
        std::mem::take(&mut self.events).into_iter()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.events.reserve(more);
    }

    pub(super) fn push(&mut self, tick: u64, kind: EventKind) {
        self.events.push_back(Event { tick, kind });
    }

    /// Raises a begin or an end.
    pub(super) fn push_touch(&mut self, change: TouchChange) {
        self.push(change.tick, change.event_kind());
        self.touch_log.apply(change);
    }

    pub(super) fn note_snapshot(&mut self, tick: u64, touching: &Touching) {
        self.touch_log.remember_digest(tick, touching);
    }

    /// Cancels the events after `tick`, for a rollback to the end of that tick.
    pub fn rewind(&mut self, tick: u64) {
        self.push(tick + 1, EventKind::Rewind);
        self.touch_log.cancel_after(tick);
    }

    /// Raises the events for restoring a snapshot of `tick`: a `Rewind`, and then the ends and begins that lead from
    /// `told` to `restored`. `restored` is what is touching in the snapshot. `told` is what was touching in that tick
    /// according to the events so far, if that is known.
    pub(super) fn restore(&mut self, tick: u64, told: Option<Touching>, restored: &Touching) {
        let told = match told {
            Some(told) => {
                self.push(tick + 1, EventKind::Rewind);
                told
            }
            // It is not known which begins would be left without an end, so all the events so far are cancelled.
            None => {
                self.push(0, EventKind::Rewind);
                self.touch_log = TouchLog::default();
                Touching::new()
            }
        };
        self.touch_log.reset_to(tick, &told);
        self.touch_log.remember_digest(tick, restored);

        for (begins, these, others) in [(false, &told, restored), (true, restored, &told)] {
            for (key, &shapes) in these {
                if others.get(key) != Some(&shapes) {
                    self.push_touch(TouchChange { tick, begins, is_sensor: key.is_sensor, shapes });
                }
            }
        }
    }
}
