//! A tick's begins and ends as plain numbers, which are in the order of their events.

use super::labels::ShapeLabels;
use super::touch_log::{TouchChange, TouchKey, TouchingPair};
use crate::base::id::MAX_SLOTS;
use crate::schema::{Touch, TouchFlags};

const SLOT_BITS: u32 = MAX_SLOTS.ilog2();
const SECOND_SLOT_SHIFT: u32 = 1;
const FIRST_SLOT_SHIFT: u32 = SECOND_SLOT_SHIFT + SLOT_BITS;
const SENSOR_BIT: u64 = 1;
const BEGIN_BIT: u64 = 1 << (FIRST_SLOT_SHIFT + SLOT_BITS);

/// A begin or an end. From the highest bit down it holds whether it is a begin, the slots of the event's two shapes,
/// and whether the first of those is a sensor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackedTouch(u64);

impl PackedTouch {
    /// `touch` must have the flag of a begin or of an end.
    pub fn new(touch: &Touch) -> Self {
        let has_sensor = touch.flags.contains(TouchFlags::SENSOR);
        let sensor_is_second = touch.flags.contains(TouchFlags::SECOND);
        let key = TouchingPair { shapes: [touch.a, touch.b], has_sensor, sensor_is_second }.key();
        let slots = u64::from(key.slots[0]) << FIRST_SLOT_SHIFT | u64::from(key.slots[1]) << SECOND_SLOT_SHIFT;
        let begin_bit = if touch.flags.contains(TouchFlags::BEGIN) { BEGIN_BIT } else { 0 };
        Self(begin_bit | slots | if has_sensor { SENSOR_BIT } else { 0 })
    }

    fn begins(self) -> bool {
        self.0 & BEGIN_BIT != 0
    }

    fn as_begin(self) -> Self {
        Self(self.0 | BEGIN_BIT)
    }

    fn key(self) -> TouchKey {
        let slot_at = |shift: u32| (self.0 >> shift) as u32 % MAX_SLOTS;
        let slots = [slot_at(FIRST_SLOT_SHIFT), slot_at(SECOND_SLOT_SHIFT)];
        TouchKey { slots, is_sensor: self.0 & SENSOR_BIT != 0 }
    }

    /// Looks up the shapes of a touch that `tick` has reported.
    pub fn resolve(self, tick: u64, labels: &ShapeLabels) -> TouchChange {
        let TouchKey { slots: [first, second], is_sensor } = self.key();
        // The shapes of an end were there in the tick before, and may be gone from this one.
        let tick_of_shapes = if self.begins() { tick } else { tick - 1 };
        let shapes = [labels.get_in(first, tick_of_shapes), labels.get_in(second, tick_of_shapes)];
        TouchChange { tick, begins: self.begins(), is_sensor, shapes }
    }
}

/// Drops the touches of `tick` that raise no event. They have to be in order.
///
/// An edit can replace a pair with a new pair of the same two shapes. They never parted, so neither the end nor the
/// begin is raised.
pub fn drop_renewals(touches: &mut Vec<PackedTouch>, tick: u64, labels: &ShapeLabels) {
    debug_assert!(touches.is_sorted(), "the GPU sorts the touches");
    let (ends, mut later_begins) = touches.split_at(touches.partition_point(|touch| !touch.begins()));
    let keeps_its_shape = |slot| labels.get_in(slot, tick - 1).id == labels.get_in(slot, tick).id;
    let mut renewed = Vec::new();
    for end in ends {
        let begin = end.as_begin();
        while later_begins.first().is_some_and(|&next| next < begin) {
            later_begins = &later_begins[1..];
        }
        if later_begins.first() == Some(&begin) && end.key().slots.into_iter().all(keeps_its_shape) {
            renewed.push(begin);
        }
    }
    if !renewed.is_empty() {
        touches.retain(|touch| renewed.binary_search(&touch.as_begin()).is_err());
    }
}
