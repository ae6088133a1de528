//! Which contacts and sensor visits have had their begin and not yet their end, now and in the recent past.
//!
//! A restore needs this. Its `Rewind` voids the events after the snapshot's tick, which leaves the user with what was
//! touching at that tick in the run so far. The snapshot may have other shapes touching, if it is later than the present
//! or from another run. So the difference is sent as ends and begins.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Model;
use super::event_queue::key_of;
use crate::model::event::{Event, EventKind, ShapeInfo};
use crate::schema::{Touch, TouchFlags};

/// How many begins and ends can be undone.
const KEPT_CHANGES: usize = 1 << 14;

/// The slots of two shapes in the order of their events, and whether the first is a sensor.
pub type TouchKey = (u32, u32, bool);

/// What touches at the end of some tick.
type Touching = BTreeMap<TouchKey, [ShapeInfo; 2]>;

/// Two shapes of a snapshot whose contact or sensor visit has had its begin event.
#[derive(Clone, Copy)]
pub struct TouchingPair {
    /// The slots of the shapes.
    pub shapes: [u32; 2],
    /// Whether one of the two is a sensor.
    pub has_sensor: bool,
    pub sensor_is_second: bool,
}

/// A begin or an end.
#[derive(Clone, Copy)]
pub struct TouchChange {
    pub tick: u64,
    pub begins: bool,
    pub is_sensor: bool,
    pub shapes: [ShapeInfo; 2],
}

impl TouchChange {
    fn key(&self) -> TouchKey {
        (self.shapes[0].id.index(), self.shapes[1].id.index(), self.is_sensor)
    }

    fn event(&self) -> Event {
        let [a, b] = self.shapes;
        let kind = match (self.is_sensor, self.begins) {
            (false, true) => EventKind::ContactBegin(a, b),
            (false, false) => EventKind::ContactEnd(a, b),
            (true, true) => EventKind::SensorBegin(a, b),
            (true, false) => EventKind::SensorEnd(a, b),
        };
        Event { tick: self.tick, kind }
    }
}

#[derive(Default)]
pub struct TouchLog {
    /// What touched in the last finished tick.
    open: HashSet<TouchKey>,
    /// The latest changes, oldest first.
    recent: VecDeque<TouchChange>,
    /// The earliest tick whose state can be found by undoing those. It is `u64::MAX` if `open` itself is unknown.
    known_from: u64,
    /// By tick, a digest of what was touching when a snapshot was taken or restored. These go back further.
    digests: BTreeMap<u64, u64>,
}

impl TouchLog {
    fn note(&mut self, change: TouchChange) {
        if change.begins {
            self.open.insert(change.key());
        } else {
            self.open.remove(&change.key());
        }
        if self.recent.len() == KEPT_CHANGES
            && let Some(oldest) = self.recent.pop_front()
        {
            self.known_from = self.known_from.max(oldest.tick);
        }
        self.recent.push_back(change);
    }

    /// Forgets the ticks after `tick`.
    pub fn void_after(&mut self, tick: u64) {
        while let Some(change) = self.recent.pop_back_if(|change| change.tick > tick) {
            if change.begins {
                self.open.remove(&change.key());
            } else {
                self.open.insert(change.key());
            }
        }
        if tick < self.known_from {
            self.known_from = u64::MAX;
        }
        self.digests.split_off(&(tick + 1));
    }
}

fn digest_of(touching: &Touching) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (key, shapes) in touching {
        key.hash(&mut hasher);
        for shape in shapes {
            (shape.id, shape.user_data, shape.material_tag, shape.body.id, shape.body.user_data).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl Model {
    /// Raises a begin or an end.
    pub(super) fn announce_touch(&mut self, change: TouchChange) {
        self.event_queue.events.push_back(change.event());
        self.event_queue.touches.note(change);
    }

    fn shapes_in(&self, (a, b, _): TouchKey, tick: u64) -> [ShapeInfo; 2] {
        [self.shape_in(a, tick), self.shape_in(b, tick)]
    }

    /// What touches among the pairs of a snapshot of this model.
    fn touching_among(&self, pairs: &[TouchingPair]) -> Touching {
        let mut touching = Touching::new();
        for pair in pairs {
            let sensor = TouchFlags::SENSOR.when(pair.has_sensor);
            let second = TouchFlags::SECOND.when(pair.sensor_is_second);
            let key = key_of(&Touch { a: pair.shapes[0], b: pair.shapes[1], flags: sensor | second });
            touching.insert(key, self.shapes_in(key, self.next_tick - 1));
        }
        touching
    }

    /// What has begun and not ended by the events through `tick`. None if the log does not reach back so far.
    fn touching_at(&self, tick: u64, finished: u64) -> Option<Touching> {
        let log = &self.event_queue.touches;
        if tick < log.known_from {
            return None;
        }
        let mut touching: Touching = log.open.iter().map(|&key| (key, self.shapes_in(key, finished))).collect();
        for change in log.recent.iter().rev().take_while(|change| change.tick > tick) {
            if change.begins {
                touching.remove(&change.key());
            } else {
                touching.insert(change.key(), change.shapes);
            }
        }
        Some(touching)
    }

    /// Lets a later restore recognise a snapshot that has just been taken, however much happens until then.
    pub fn note_snapshot(&mut self, pairs: &[TouchingPair]) {
        let digest = digest_of(&self.touching_among(pairs));
        self.event_queue.touches.digests.insert(self.next_tick - 1, digest);
    }

    /// For a model that has just been made from a snapshot. Its events go on from those of the snapshot's world.
    pub fn start_touch_log(&mut self, pairs: &[TouchingPair]) {
        let (tick, touching) = (self.next_tick - 1, self.touching_among(pairs));
        self.event_queue.touches = TouchLog {
            open: touching.keys().copied().collect(),
            recent: VecDeque::new(),
            known_from: if self.tally.had_touches { tick } else { 0 },
            digests: [(tick, digest_of(&touching))].into(),
        };
    }

    /// Takes the place of another model, which had taken in the ticks through `finished`, and goes on with its events.
    /// This one has just been made from a snapshot with these pairs.
    pub fn succeed(&mut self, void: Self, finished: u64, pairs: &[TouchingPair]) {
        let (tick, new) = (self.next_tick - 1, self.touching_among(pairs));
        let digest = digest_of(&new);
        let is_recognised = void.event_queue.touches.digests.get(&tick) == Some(&digest);
        let old = if is_recognised { Some(new.clone()) } else { void.touching_at(tick, finished) };

        self.event_queue.events = void.event_queue.events;
        // If it is not known what would be left open, nothing may be: all events so far are void.
        let first_void = if old.is_some() { tick + 1 } else { 0 };
        self.event_queue.events.push_back(Event { tick: first_void, kind: EventKind::Rewind });
        let mut log = if old.is_some() { void.event_queue.touches } else { TouchLog::default() };
        let old = old.unwrap_or_default();
        log.void_after(tick);
        log.open = old.keys().copied().collect();
        log.known_from = log.known_from.min(tick);
        log.digests.insert(tick, digest);
        self.event_queue.touches = log;

        for (begins, these, others) in [(false, &old, &new), (true, &new, &old)] {
            for (key, &shapes) in these {
                if others.get(key) != Some(&shapes) {
                    self.announce_touch(TouchChange { tick, begins, is_sensor: key.2, shapes });
                }
            }
        }
    }
}
