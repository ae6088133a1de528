//! Turns a tick's report into events and lists.
//!
//! The GPU names things by slot, and by the time that its report arrives a slot may have changed hands.
//! So what is removed is remembered until every tick that could name it has been taken in.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::hint::black_box;

use glam::Vec3;

use super::Model;
use super::touch_log::{TouchChange, TouchKey, TouchLog};
use crate::base::copy_on_write::Shared;
use crate::base::id::ShapeId;
use crate::model::event::{BodyInfo, Contact, ContactPoint, Event, EventKind, Hit, ShapeInfo};
use crate::schema::{self, BodyFlags, BodyReport, ContactReport, Touch, TouchFlags};

/// The sections of a finished tick's report, in no particular order.
pub struct TickReport<'a> {
    pub tick: u64,
    pub bodies: Cow<'a, [BodyReport]>,
    pub touches: Cow<'a, [Touch]>,
    pub hits: Cow<'a, [schema::Hit]>,
    pub omitted_hits: u32,
    pub contacts: Cow<'a, [ContactReport]>,
    pub joints: Cow<'a, [schema::JointReport]>,
    pub sets: Vec<crate::particles::SetReport>,
    pub observations: Cow<'a, [f32]>,
    pub hash: Option<u64>,
    pub has_sleep_events: bool,
    pub is_skipped: bool,
    /// Whether it was skipped with bodies that were told to sleep in it.
    pub defers_sleep_orders: bool,
}

impl TickReport<'_> {
    pub fn into_owned(self) -> TickReport<'static> {
        TickReport {
            tick: self.tick,
            bodies: self.bodies.into_owned().into(),
            touches: self.touches.into_owned().into(),
            hits: self.hits.into_owned().into(),
            omitted_hits: self.omitted_hits,
            contacts: self.contacts.into_owned().into(),
            joints: self.joints.into_owned().into(),
            sets: self.sets,
            observations: self.observations.into_owned().into(),
            hash: self.hash,
            has_sleep_events: self.has_sleep_events,
            is_skipped: self.is_skipped,
            defers_sleep_orders: self.defers_sleep_orders,
        }
    }
}

/// How many ticks' hashes are kept.
pub const KEPT_HASHES: usize = 256;

/// By slot, and by the first tick that it was not part of.
#[derive(Clone)]
pub struct Graveyard<T>(BTreeMap<(u32, u64), T>);

impl<T> Default for Graveyard<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Clone> Graveyard<T> {
    pub fn bury(&mut self, slot: u32, tick: u64, value: T) {
        self.0.entry((slot, tick)).or_insert(value);
    }

    /// What held the slot in a tick, if it has been removed since.
    pub fn find(&self, slot: u32, tick: u64) -> Option<T> {
        self.0.range((slot, tick + 1)..=(slot, u64::MAX)).next().map(|(_, value)| value.clone())
    }

    /// Those that are still remembered.
    pub fn graves(&self) -> Vec<T> {
        self.0.values().cloned().collect()
    }

    fn forget_through(&mut self, tick: u64) {
        self.0.retain(|&(_, gone), _| gone > tick);
    }
}

#[derive(Default)]
pub struct EventQueue {
    pub events: VecDeque<Event>,
    pub(super) touches: TouchLog,
    /// By sensor, what is in it.
    pub visitors: Shared<BTreeMap<ShapeId, BTreeMap<ShapeId, ShapeInfo>>>,
    /// By the slots of their shapes, in order.
    pub contacts: Shared<BTreeMap<(u32, u32), Vec<Contact>>>,
    /// With their ticks, oldest first.
    pub hashes: VecDeque<(u64, u64)>,
    pub observations: std::sync::Arc<[f32]>,
    pub(super) levels: Graveyard<std::sync::Arc<crate::shape::ConcaveShape>>,
    pub joints: Graveyard<crate::model::event::JointInfo>,
    pub bodies: Graveyard<BodyInfo>,
    pub shapes: Graveyard<ShapeInfo>,
}

impl EventQueue {
    /// Without the events, and their log.
    pub(super) fn checkpoint(&self) -> Self {
        Self {
            events: VecDeque::new(),
            touches: TouchLog::default(),
            visitors: self.visitors.clone(),
            contacts: self.contacts.clone(),
            hashes: self.hashes.clone(),
            observations: self.observations.clone(),
            levels: self.levels.clone(),
            joints: self.joints.clone(),
            bodies: self.bodies.clone(),
            shapes: self.shapes.clone(),
        }
    }
}

impl Model {
    pub fn body_info(&self, slot: u32) -> BodyInfo {
        BodyInfo { id: self.bodies.id_at(slot), world: self.world_of(slot), user_data: self.bodies[slot].user_data }
    }

    pub fn shape_info(&self, slot: u32) -> ShapeInfo {
        let record = &self.shapes[slot];
        let (user_data, material_tag) = (record.shape.user_data, record.shape.material_tag);
        ShapeInfo { id: self.shapes.id_at(slot), user_data, material_tag, body: self.body_info(record.body) }
    }

    pub(super) fn bury_body(&mut self, slot: u32) {
        self.event_queue.bodies.bury(slot, self.next_tick, self.body_info(slot));
    }

    pub(super) fn bury_shape(&mut self, slot: u32) {
        self.event_queue.shapes.bury(slot, self.next_tick, self.shape_info(slot));
    }

    pub fn shape_in(&self, slot: u32, tick: u64) -> ShapeInfo {
        self.event_queue.shapes.find(slot, tick).unwrap_or_else(|| self.shape_info(slot))
    }

    /// With the tag of a triangle's material, if the shape was a level that gave it one.
    pub fn triangle_in(&self, slot: u32, tick: u64, triangle: Option<u32>) -> ShapeInfo {
        let info = self.shape_in(slot, tick);
        let tag = triangle.and_then(|triangle| match self.event_queue.levels.find(slot, tick) {
            Some(level) => level.tag_of(triangle),
            None => self.cooked_of(&self.shapes.get(slot)?.shape).concave.as_ref()?.tag_of(triangle),
        });
        ShapeInfo { material_tag: tag.unwrap_or(info.material_tag), ..info }
    }

    pub fn take_in(&mut self, report: &TickReport<'_>) {
        let tick = report.tick;
        self.mirror_in(tick, &report.bodies);
        let mut newsworthy: Vec<_> =
            report.bodies.iter().filter(|body| body.flags.intersects(BodyFlags::EVENTS)).collect();
        newsworthy.sort_unstable_by_key(|body| body.body);
        let sleep_flag = |flag: BodyFlags| flag.when(report.has_sleep_events);

        if report.is_skipped {
            self.event_queue.events.push_back(Event { tick, kind: EventKind::TickSkipped });
        }
        // If the next tick has been recorded already, the pipeline has told it.
        self.changes.has_drowsy |= report.defers_sleep_orders && self.next_tick == tick + 1;
        self.announce(tick, &newsworthy, sleep_flag(BodyFlags::WOKE), EventKind::Wake);
        self.take_in_touches(tick, &report.touches);
        self.take_in_hits(report);
        let broken = self.take_in_joints(tick, &report.joints);
        self.event_queue
            .events
            .extend(broken.into_iter().map(|joint| Event { tick, kind: EventKind::JointBreak(joint) }));
        self.announce(tick, &newsworthy, sleep_flag(BodyFlags::SLEPT), EventKind::Sleep);
        self.announce(tick, &newsworthy, BodyFlags::FROZE, EventKind::Frozen);
        self.announce(tick, &newsworthy, BodyFlags::KILLED, EventKind::Removed);
        for killed in newsworthy.iter().filter(|body| body.flags.contains(BodyFlags::KILLED)) {
            if self.event_queue.bodies.find(killed.body, tick).is_none() {
                self.note_killed(killed.body, tick);
            }
        }
        report.contacts.iter().for_each(|contact| self.take_in_contact(tick, contact));
        for set in &report.sets {
            self.particles.slot_of(set.id).into_iter().for_each(|slot| self.particles[slot].take_in(set));
        }
        self.event_queue.observations = report.observations[..].into();
        self.event_queue.hashes.extend(report.hash.map(|hash| (tick, hash)));
        self.event_queue.hashes.drain(..self.event_queue.hashes.len().saturating_sub(KEPT_HASHES));
    }

    /// Called once nothing more will be asked about a tick.
    pub fn forget_through(&mut self, tick: u64) {
        self.event_queue.bodies.forget_through(tick);
        self.event_queue.shapes.forget_through(tick);
        self.event_queue.levels.forget_through(tick);
        self.event_queue.joints.forget_through(tick);
    }

    fn announce(&mut self, tick: u64, bodies: &[&BodyReport], flag: BodyFlags, kind: fn(BodyInfo) -> EventKind) {
        for body in bodies.iter().filter(|body| body.flags.contains(flag)) {
            let info = self.event_queue.bodies.find(body.body, tick).unwrap_or_else(|| self.body_info(body.body));
            self.event_queue.events.push_back(Event { tick, kind: kind(info) });
        }
    }

    /// Now and then reads the records that the next events will need. In a large world each is a cache miss, and in
    /// loops this short the misses overlap.
    fn look_ahead<T>(&self, list: &[T], place: usize, shapes_of: fn(&T) -> [u32; 2]) {
        const AHEAD: usize = 64;
        if !place.is_multiple_of(AHEAD) {
            return;
        }
        let mut bodies = [schema::NONE; 2 * AHEAD];
        for (body, slot) in bodies.iter_mut().zip(list[place..].iter().flat_map(shapes_of)) {
            if let Some(record) = self.shapes.get(slot) {
                black_box((self.shapes.id_at(slot), record.shape.user_data, record.shape.material_tag));
                *body = record.body;
            }
        }
        for slot in bodies {
            black_box(self.bodies.get(slot).map(|record| (self.bodies.id_at(slot), record.user_data)));
        }
    }

    fn take_in_touches(&mut self, tick: u64, touches: &[Touch]) {
        for touch in touches.iter().filter(|touch| touch.flags.contains(TouchFlags::UNSTREAMED)) {
            self.event_queue.contacts.remove(&(touch.a.min(touch.b), touch.a.max(touch.b)));
        }
        // In the order of their slots, which also has the records looked up in order.
        let [ends, begins] = [TouchFlags::END, TouchFlags::BEGIN].map(|flag| {
            let mut keys: Vec<_> = touches.iter().filter(|touch| touch.flags.contains(flag)).map(key_of).collect();
            keys.sort_unstable();
            keys
        });
        // An edit can replace a pair with its like, and then the shapes never parted.
        let is_same = |slot| self.shape_in(slot, tick - 1).id == self.shape_in(slot, tick).id;
        let is_unbroken = |key: &&TouchKey| ends.binary_search(key).is_ok() && is_same(key.0) && is_same(key.1);
        let unbroken: Vec<_> = begins.iter().filter(is_unbroken).copied().collect();
        let changes = ends.into_iter().map(|end| (false, end)).chain(begins.into_iter().map(|begin| (true, begin)));
        let changes: Vec<_> = changes.filter(|(_, key)| unbroken.binary_search(key).is_err()).collect();
        self.event_queue.events.reserve(touches.len());
        for (place, &(begins, (a, b, is_sensor))) in changes.iter().enumerate() {
            self.look_ahead(&changes, place, |&(_, (a, b, _))| [a, b]);
            // What ends was there in the tick before, and may be gone from this one.
            let [a, b] = [a, b].map(|slot| self.shape_in(slot, tick - u64::from(!begins)));
            if is_sensor {
                let visitors = self.event_queue.visitors.entry(a.id).or_default();
                if begins {
                    visitors.insert(b.id, b);
                } else {
                    visitors.remove(&b.id);
                }
                if visitors.is_empty() {
                    self.event_queue.visitors.remove(&a.id);
                }
            }
            self.announce_touch(TouchChange { tick, begins, is_sensor, shapes: [a, b] });
        }
    }

    /// The shapes in the order of their slots, and the sign that a vector from one to the other then takes.
    /// A triangle is the first shape's.
    fn in_order(&self, a: u32, b: u32, triangle: Option<u32>, tick: u64) -> (ShapeInfo, ShapeInfo, f32) {
        let (first, second) = (self.triangle_in(a, tick, triangle), self.shape_in(b, tick));
        if a < b { (first, second, 1.0) } else { (second, first, -1.0) }
    }

    fn take_in_hits(&mut self, &TickReport { tick, ref hits, omitted_hits, .. }: &TickReport<'_>) {
        let mut hits: Vec<_> =
            hits.iter().map(|hit| (u64::from(hit.a.min(hit.b)) << 32 | u64::from(hit.a.max(hit.b)), hit)).collect();
        hits.sort_unstable_by_key(|&(shapes, _)| shapes);
        self.event_queue.events.reserve(hits.len());
        for (place, &(_, hit)) in hits.iter().enumerate() {
            self.look_ahead(&hits, place, |(_, hit)| [hit.a, hit.b]);
            let triangle = schema::some(hit.triangle);
            let (a, b, sign) = self.in_order(hit.a, hit.b, triangle, tick);
            let (point, normal) = (self.cells.join(hit.cell, hit.offset), sign * hit.normal);
            let point = if self.config.planar { point.with_z(0.0) } else { point };
            let kind = EventKind::Hit(Hit { a, b, point, normal, speed: hit.speed, impulse: hit.impulse, triangle });
            self.event_queue.events.push_back(Event { tick, kind });
        }
        self.event_queue
            .events
            .extend((omitted_hits > 0).then_some(Event { tick, kind: EventKind::HitsOmitted(omitted_hits) }));
    }

    fn take_in_contact(&mut self, tick: u64, report: &ContactReport) {
        let triangle = schema::some(report.triangle);
        let (a, b, sign) = self.in_order(report.a, report.b, triangle, tick);
        let point = |i: usize| ContactPoint {
            position: self.cells.join(report.cell, report.offset + Vec3::new(report.xs[i], report.ys[i], report.zs[i])),
            force: report.forces[i],
        };
        let (normal, friction) = (sign * report.normal, sign * report.friction);
        let mut contact = Contact {
            a,
            b,
            tick,
            normal,
            friction,
            triangle,
            points: [0, 1, 2, 3].map(point),
            point_count: report.points as usize,
        };
        if self.config.planar {
            contact.flatten(0.25 * f64::from(self.next_params().slop));
        }
        // One invocation reports all of a pair's manifolds, so they come in a fixed order.
        let contacts = self.event_queue.contacts.entry((a.id.index(), b.id.index())).or_default();
        contacts.retain(|earlier| earlier.tick == tick);
        contacts.push(contact);
    }
}

pub(super) fn key_of(&Touch { a, b, flags }: &Touch) -> TouchKey {
    let is_sensor = flags.contains(TouchFlags::SENSOR);
    let is_in_order = if is_sensor { !flags.contains(TouchFlags::SECOND) } else { a < b };
    if is_in_order { (a, b, is_sensor) } else { (b, a, is_sensor) }
}
