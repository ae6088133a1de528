//! Which contacts and sensor overlaps have had their begin event and not yet their end, now and in the recent past.
//!
//! A restore needs this. Its `Rewind` event cancels the events after the snapshot's tick, which leaves the user with
//! what was touching at that tick in the run so far. The snapshot may have other shapes touching, if it is later than
//! the present or from another run. So the difference is sent as ends and begins.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::EventQueue;
use super::labels::ShapeLabels;
use super::touch_keys::{self, PackedTouch};
use crate::model::Model;
use crate::model::event::{EventKind, ShapeInfo};

/// How many begins and ends can be undone.
const KEPT_CHANGES: usize = 1 << 14;
/// The log has to resolve each begin and end as it arrives. A tick with more than this many would make a poll slow, so
/// the log gives up until the next snapshot or restore.
const MAX_CHANGES_OF_A_TICK: usize = 1 << 10;
/// This stands for the tick from which on the log knows what touched, if it knows nothing.
const NEVER: u64 = u64::MAX;

/// Two shapes whose contact or sensor overlap has had its begin event, in the order in which the GPU holds them.
#[derive(Clone, Copy)]
pub struct TouchingPair {
    /// The slots of the shapes.
    pub shapes: [u32; 2],
    /// Whether one of the two is a sensor.
    pub has_sensor: bool,
    pub sensor_is_second: bool,
}

/// Two shapes in the order of their events: a sensor comes first, and otherwise the lower slot does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TouchKey {
    pub slots: [u32; 2],
    pub is_sensor: bool,
}

impl TouchingPair {
    pub(super) fn key(self) -> TouchKey {
        let [a, b] = self.shapes;
        let is_in_order = if self.has_sensor { !self.sensor_is_second } else { a < b };
        TouchKey { slots: if is_in_order { [a, b] } else { [b, a] }, is_sensor: self.has_sensor }
    }
}

/// The shapes that touch at the end of some tick.
pub type Touching = BTreeMap<TouchKey, [ShapeInfo; 2]>;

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
        TouchKey { slots: self.shapes.map(|shape| shape.id.index()), is_sensor: self.is_sensor }
    }

    #[inline]
    pub fn event_kind(&self) -> EventKind {
        let [a, b] = self.shapes;
        match (self.is_sensor, self.begins) {
            (false, true) => EventKind::ContactBegin(a, b),
            (false, false) => EventKind::ContactEnd(a, b),
            (true, true) => EventKind::SensorBegin(a, b),
            (true, false) => EventKind::SensorEnd(a, b),
        }
    }
}

#[derive(Default)]
pub struct TouchLog {
    /// What touched in the last finished tick.
    open: HashSet<TouchKey>,
    /// The latest changes, oldest first.
    recent: VecDeque<TouchChange>,
    /// The earliest tick whose state can be found by undoing `recent`. It is `NEVER` if `open` itself is unknown.
    known_from: u64,
    /// A digest of what was touching in each tick at which a snapshot was taken or restored. These go back further than
    /// `recent` does.
    digests: BTreeMap<u64, u64>,
}

impl TouchLog {
    /// Starts the log of a snapshot of `tick`. If `has_history` is false, that tick had touch events switched off, and
    /// the log assumes that all earlier ones had too.
    pub fn starting_at(tick: u64, touching: &Touching, has_history: bool) -> Self {
        Self {
            open: touching.keys().copied().collect(),
            recent: VecDeque::new(),
            known_from: if has_history { tick } else { 0 },
            digests: [(tick, digest_of(touching))].into(),
        }
    }

    /// Applies the begins and ends that a tick has reported.
    pub fn follow_tick(&mut self, tick: u64, touches: &[PackedTouch], labels: &ShapeLabels) {
        if touches.len() > MAX_CHANGES_OF_A_TICK {
            self.known_from = NEVER;
        }
        if self.known_from == NEVER {
            self.open = HashSet::new();
            self.recent = VecDeque::new();
            return;
        }
        let mut touches = touches.to_vec();
        touch_keys::drop_renewals(&mut touches, tick, labels);
        for touch in touches {
            self.apply(touch.resolve(tick, labels));
        }
    }

    pub fn apply(&mut self, change: TouchChange) {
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

    /// Undoes the changes of the ticks after `tick`.
    pub fn cancel_after(&mut self, tick: u64) {
        while let Some(change) = self.recent.pop_back_if(|change| change.tick > tick) {
            if change.begins {
                self.open.remove(&change.key());
            } else {
                self.open.insert(change.key());
            }
        }
        if tick < self.known_from {
            self.known_from = NEVER;
        }
        self.digests.split_off(&(tick + 1));
    }

    /// Goes back to `tick`, in which `touching` is known to have been touching.
    pub fn reset_to(&mut self, tick: u64, touching: &Touching) {
        self.cancel_after(tick);
        self.open = touching.keys().copied().collect();
        self.known_from = self.known_from.min(tick);
    }

    /// Notes that `touching` touches in `tick`, which is the last that has finished.
    pub fn note_snapshot(&mut self, tick: u64, touching: &Touching) {
        if self.known_from == NEVER {
            self.reset_to(tick, touching);
        }
        self.remember_digest(tick, touching);
    }

    pub fn remember_digest(&mut self, tick: u64, touching: &Touching) {
        self.digests.insert(tick, digest_of(touching));
    }

    /// Whether a remembered digest shows that exactly this was touching in `tick`.
    fn recognizes(&self, tick: u64, touching: &Touching) -> bool {
        self.digests.get(&tick) == Some(&digest_of(touching))
    }

    /// What had begun and not ended by the end of `tick`, or `None` if the log does not reach back so far. `shapes_of`
    /// looks up the shapes of a pair that touches now.
    fn touching_at(&self, tick: u64, shapes_of: impl Fn(TouchKey) -> [ShapeInfo; 2]) -> Option<Touching> {
        if tick < self.known_from {
            return None;
        }
        let mut touching: Touching = self.open.iter().map(|&key| (key, shapes_of(key))).collect();
        for change in self.recent.iter().rev().take_while(|change| change.tick > tick) {
            if change.begins {
                touching.remove(&change.key());
            } else {
                touching.insert(change.key(), change.shapes);
            }
        }
        Some(touching)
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
    fn shapes_in(&self, key: TouchKey, tick: u64) -> [ShapeInfo; 2] {
        key.slots.map(|slot| self.shape_in(slot, tick))
    }

    /// Looks up the touching pairs of a snapshot of this model.
    fn touching_among(&self, pairs: &[TouchingPair]) -> Touching {
        pairs.iter().map(|pair| (pair.key(), self.shapes_in(pair.key(), self.next_tick - 1))).collect()
    }

    /// Lets a later restore recognise a snapshot that has just been taken, however much happens until then.
    pub fn note_snapshot(&mut self, pairs: &[TouchingPair]) {
        let touching = self.touching_among(pairs);
        self.event_queue.note_snapshot(self.next_tick - 1, &touching);
    }

    /// Starts the events of a model that has just been made from a snapshot. They go on from those of the snapshot's
    /// own world, so the pairs that touch raise no new begin.
    pub fn start_touch_log(&mut self, pairs: &[TouchingPair]) {
        let touching = self.touching_among(pairs);
        self.event_queue = EventQueue::starting_at(self.next_tick - 1, &touching, self.had_touch_events);
    }

    /// Takes over the events of the model that this one replaces, which had taken in the ticks through `finished`. This
    /// model has just been made from a snapshot in which `pairs` touch.
    pub fn succeed(&mut self, replaced: Self, finished: u64, pairs: &[TouchingPair]) {
        let tick = self.next_tick - 1;
        let restored = self.touching_among(pairs);
        let log = replaced.event_queue.touch_log();
        let told = if log.recognizes(tick, &restored) {
            Some(restored.clone())
        } else {
            log.touching_at(tick, |key| replaced.shapes_in(key, finished))
        };
        self.event_queue = replaced.event_queue;
        self.event_queue.restore(tick, told, &restored);
    }
}
