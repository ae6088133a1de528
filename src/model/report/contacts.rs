//! Decodes the sections of a report that are about pairs of shapes: begins and ends, hits, and streamed contacts.

use std::hint::black_box;

use glam::Vec3;

use super::TouchingPair;
use super::touch_log::{TouchChange, TouchKey};
use crate::model::Model;
use crate::model::event::{Contact, ContactPoint, EventKind, Hit, ShapeInfo};
use crate::schema::{self, ContactReport, Touch, TouchFlags};

/// How many entries of a list have their records prefetched at a time.
const PREFETCHED_ENTRIES: usize = 64;
/// In a planar world, two points of a contact are merged if they are closer than this fraction of the slop.
const PLANAR_MERGE_DISTANCE: f64 = 0.25;

/// The two shapes of a hit or a contact, with the lower slot first.
struct OrderedShapes {
    a: ShapeInfo,
    b: ShapeInfo,
    /// The factor for the report's vectors: -1 if the report has the shapes the other way round, and otherwise 1.
    sign: f32,
}

/// The keys of the touches that have `flag`. Sorting them also makes the records be looked up in order.
fn sorted_keys(touches: &[Touch], flag: TouchFlags) -> Vec<TouchKey> {
    let key_of = |touch: &Touch| {
        let has_sensor = touch.flags.contains(TouchFlags::SENSOR);
        let sensor_is_second = touch.flags.contains(TouchFlags::SECOND);
        TouchingPair { shapes: [touch.a, touch.b], has_sensor, sensor_is_second }.key()
    };
    let mut keys: Vec<_> = touches.iter().filter(|touch| touch.flags.contains(flag)).map(key_of).collect();
    keys.sort_unstable();
    keys
}

impl Model {
    pub(super) fn take_in_touches(&mut self, tick: u64, touches: &[Touch]) {
        for touch in touches {
            if touch.flags.contains(TouchFlags::UNSTREAMED) {
                self.readings.remove_contacts(touch.a, touch.b);
            }
        }
        let mut ends = sorted_keys(touches, TouchFlags::END);
        let mut begins = sorted_keys(touches, TouchFlags::BEGIN);

        // An edit can replace a pair with a new pair of the same two shapes. They never parted, so neither the end nor
        // the begin is raised.
        let keeps_its_shape = |slot| self.shape_in(slot, tick - 1).id == self.shape_in(slot, tick).id;
        let is_renewed = |key: &TouchKey| ends.binary_search(key).is_ok() && key.slots.into_iter().all(keeps_its_shape);
        let renewed: Vec<_> = begins.iter().copied().filter(is_renewed).collect();
        ends.retain(|key| renewed.binary_search(key).is_err());
        begins.retain(|key| renewed.binary_search(key).is_err());

        self.event_queue.reserve(touches.len());
        self.raise_touches(tick, &ends, false);
        self.raise_touches(tick, &begins, true);
    }

    /// Raises a begin for each key if `begins` is true, and otherwise an end.
    fn raise_touches(&mut self, tick: u64, keys: &[TouchKey], begins: bool) {
        // The shapes of an end were there in the tick before, and may be gone from this one.
        let tick_of_shapes = if begins { tick } else { tick - 1 };
        for chunk in keys.chunks(PREFETCHED_ENTRIES) {
            self.prefetch(chunk.iter().flat_map(|key| key.slots));
            for &key in chunk {
                let [first, second] = self.shapes_in(key, tick_of_shapes);
                if key.is_sensor && begins {
                    self.readings.enter_sensor(first.id, second);
                } else if key.is_sensor {
                    self.readings.leave_sensor(first.id, second.id);
                }
                let shapes = [first, second];
                self.event_queue.push_touch(TouchChange { tick, begins, is_sensor: key.is_sensor, shapes });
            }
        }
    }

    pub(super) fn take_in_hits(&mut self, tick: u64, hits: &[schema::Hit], omitted_hits: u32) {
        // The sort key has the lower slot in its high half, and the higher slot in its low half.
        let key_of = |hit: &schema::Hit| u64::from(hit.a.min(hit.b)) << 32 | u64::from(hit.a.max(hit.b));
        let mut hits: Vec<_> = hits.iter().map(|hit| (key_of(hit), hit)).collect();
        hits.sort_unstable_by_key(|&(key, _)| key);
        self.event_queue.reserve(hits.len());
        for chunk in hits.chunks(PREFETCHED_ENTRIES) {
            self.prefetch(chunk.iter().flat_map(|(_, hit)| [hit.a, hit.b]));
            for &(_, hit) in chunk {
                let hit = self.decode_hit(tick, hit);
                self.event_queue.push(tick, EventKind::Hit(hit));
            }
        }
        if omitted_hits > 0 {
            self.event_queue.push(tick, EventKind::HitsOmitted(omitted_hits));
        }
    }

    fn decode_hit(&self, tick: u64, hit: &schema::Hit) -> Hit {
        let triangle = schema::some(hit.triangle);
        let OrderedShapes { a, b, sign } = self.ordered_shapes(hit.a, hit.b, triangle, tick);
        let mut point = self.cells.join(hit.cell, hit.offset);
        if self.config.planar {
            point.z = 0.0;
        }
        Hit { a, b, point, normal: sign * hit.normal, speed: hit.speed, impulse: hit.impulse, triangle }
    }

    /// One invocation reports all of a pair's manifolds, so they come in a fixed order and need no sorting.
    pub(super) fn take_in_contact(&mut self, tick: u64, report: &ContactReport) {
        let triangle = schema::some(report.triangle);
        let OrderedShapes { a, b, sign } = self.ordered_shapes(report.a, report.b, triangle, tick);
        let point = |index: usize| {
            let from_origin = Vec3::new(report.xs[index], report.ys[index], report.zs[index]);
            let position = self.cells.join(report.cell, report.offset + from_origin);
            ContactPoint { position, force: report.forces[index] }
        };
        let mut contact = Contact {
            a,
            b,
            tick,
            normal: sign * report.normal,
            friction: sign * report.friction,
            triangle,
            points: std::array::from_fn(point),
            point_count: report.points as usize,
        };
        if self.config.planar {
            contact.flatten(PLANAR_MERGE_DISTANCE * f64::from(self.next_params().slop));
        }
        self.readings.add_contact(contact);
    }

    /// Looks up the two shapes that a report names. A triangle belongs to the report's first shape.
    fn ordered_shapes(&self, first: u32, second: u32, triangle: Option<u32>, tick: u64) -> OrderedShapes {
        let first_info = self.triangle_in(first, tick, triangle);
        let second_info = self.shape_in(second, tick);
        if first < second {
            OrderedShapes { a: first_info, b: second_info, sign: 1.0 }
        } else {
            OrderedShapes { a: second_info, b: first_info, sign: -1.0 }
        }
    }

    /// Reads the records of some shapes and of their bodies, to bring them into the cache. In a large world each read
    /// is a cache miss, and in loops this short the processor overlaps the misses.
    fn prefetch(&self, shapes: impl Iterator<Item = u32>) {
        let mut bodies = [schema::NONE; 2 * PREFETCHED_ENTRIES];
        for (body, slot) in bodies.iter_mut().zip(shapes) {
            if let Some(record) = self.shapes.get(slot) {
                black_box((self.shapes.id_at(slot), record.shape.user_data, record.shape.material_tag));
                *body = record.body;
            }
        }
        for slot in bodies {
            black_box(self.bodies.get(slot).map(|record| (self.bodies.id_at(slot), record.user_data)));
        }
    }
}
