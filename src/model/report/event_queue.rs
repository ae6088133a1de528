//! The events that the user has not drained yet.

use std::collections::VecDeque;

use super::labels::ShapeLabels;
use super::raw_events::{Lists, RawEvents, SpareLists};
use super::touch_log::{TouchChange, TouchLog, Touching};
use crate::base::math::Cells;
use crate::model::MAX_TICKS_IN_FLIGHT;
use crate::model::event::{Event, EventKind};

/// Unresolved events hold on to the labels of their tick. If this many ticks wait, nobody is draining the queue, so
/// further events are resolved at once, and take a known amount of memory.
const MAX_RAW_TICKS: usize = 2 * MAX_TICKS_IN_FLIGHT as usize;

enum Entry {
    Resolved(Event),
    Raw(RawEvents),
}

/// Every begin and end that is queued also goes to the touch log, so that matches what the user has been told.
#[derive(Default)]
pub struct EventQueue {
    entries: VecDeque<Entry>,
    /// The number of events in `entries`. It also counts the end and the begin of a pair that an edit has renewed,
    /// until `drop_renewals` has run.
    len: usize,
    /// The number of ticks that have been queued unresolved since the last drain.
    raw_ticks: usize,
    spare_lists: SpareLists,
    touch_log: TouchLog,
}

/// The events that have been taken out of a queue. No entry is empty.
struct Drained {
    entries: VecDeque<Entry>,
    len: usize,
}

impl Iterator for Drained {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let (event, is_last_of_entry) = match self.entries.front_mut()? {
            Entry::Resolved(event) => (*event, true),
            Entry::Raw(raw) => (raw.read_next(), raw.len() == 0),
        };
        if is_last_of_entry {
            self.entries.pop_front();
        }
        self.len -= 1;
        Some(event)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Drained {}

impl EventQueue {
    /// The queue of a world that starts from a snapshot of `tick`. `has_history` says whether that snapshot's world
    /// raised begins and ends before then.
    pub(super) fn starting_at(tick: u64, touching: &Touching, has_history: bool) -> Self {
        Self { touch_log: TouchLog::starting_at(tick, touching, has_history), ..Self::default() }
    }

    /// How many events wait to be drained, if that is more than `most`.
    pub fn backlog_beyond(&mut self, most: usize) -> Option<usize> {
        if self.len > most {
            self.drop_renewals();
        }
        (self.len > most).then_some(self.len)
    }

    /// Drops the unresolved touches that raise no event, which makes `len` exact and leaves no entry empty.
    fn drop_renewals(&mut self) {
        self.entries.retain_mut(|entry| {
            let Entry::Raw(raw) = entry else { return true };
            let old_len = raw.len();
            raw.drop_renewals();
            self.len -= old_len - raw.len();
            raw.len() > 0
        });
    }

    /// The undrained events that report a frozen body.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn frozen_bodies(&self) -> Vec<crate::base::id::BodyId> {
        let mut bodies = Vec::new();
        for entry in &self.entries {
            if let Entry::Resolved(Event { kind: EventKind::Frozen(body), .. }) = entry {
                bodies.push(body.id);
            }
        }
        bodies
    }

    pub(super) fn touch_log(&self) -> &TouchLog {
        &self.touch_log
    }

    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = Event> + use<> {
        self.drop_renewals();
        self.raw_ticks = 0;
        Drained { entries: std::mem::take(&mut self.entries), len: std::mem::take(&mut self.len) }
    }

    pub(super) fn push(&mut self, tick: u64, kind: EventKind) {
        self.entries.push_back(Entry::Resolved(Event { tick, kind }));
        self.len += 1;
    }

    /// Returns lists to fill for `push_raw`.
    pub(super) fn empty_lists(&self) -> Lists {
        self.spare_lists.take()
    }

    /// Frees the lists that are kept for later ticks.
    pub fn release_spare_lists(&mut self) {
        self.spare_lists = SpareLists::default();
    }

    /// Queues a tick's begins, ends and hits.
    pub(super) fn push_raw(&mut self, tick: u64, lists: Lists, labels: &ShapeLabels, cells: Cells) {
        self.touch_log.follow_tick(tick, &lists.touches, labels);
        let mut raw = RawEvents::new(tick, lists, labels.clone(), cells, self.spare_lists.clone());
        if self.raw_ticks < MAX_RAW_TICKS {
            self.raw_ticks += 1;
            self.len += raw.len();
            self.entries.push_back(Entry::Raw(raw));
            return;
        }
        raw.drop_renewals();
        while raw.len() > 0 {
            self.push(tick, raw.read_next().kind);
        }
    }

    /// Raises a begin or an end that no tick has reported.
    fn push_touch(&mut self, change: TouchChange) {
        self.push(change.tick, change.event_kind());
        self.touch_log.apply(change);
    }

    pub(super) fn note_snapshot(&mut self, tick: u64, touching: &Touching) {
        self.touch_log.note_snapshot(tick, touching);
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
