//! The decoding of a finished tick's report into the mirror, events and readings.
//!
//! The GPU fills a report's lists in an order that varies from run to run. Events have to be deterministic, so each
//! list is sorted by slot before any of its events is read. The GPU does that for the touches and the hits.

mod contacts;
mod event_queue;
mod labels;
mod mirror;
mod pieces;
mod raw_events;
mod readings;
mod tombstones;
mod touch_keys;
mod touch_log;
mod water;

use std::borrow::Cow;

pub use event_queue::EventQueue;
use glam::Quat;
pub use labels::ShapeLabels;
pub use mirror::{Mirror, MirrorStatus, MirroredBody};
#[cfg(test)]
pub use readings::KEPT_HASHES;
pub use readings::Readings;
pub use tombstones::Tombstones;
pub use touch_log::TouchingPair;
pub use water::WetBodies;

use super::Model;
use super::event::{BodyInfo, Event, EventKind, JointInfo, ShapeInfo, Tear};
use super::interpolation::Move;
use crate::base::math::Pose;
use crate::particles::SetReport;
use crate::schema::{self, BodyFlags, BodyReport, ContactReport, JointFlags, JointReport, Touch};

/// The sections of a finished tick's report. Only the touches and the hits are in order.
pub struct TickReport<'a> {
    pub tick: u64,
    pub bodies: Cow<'a, [BodyReport]>,
    pub touches: Cow<'a, [Touch]>,
    pub hits: Cow<'a, [schema::Hit]>,
    pub omitted_hits: u32,
    pub contacts: Cow<'a, [ContactReport]>,
    pub joints: Cow<'a, [JointReport]>,
    pub water: Cow<'a, [schema::WaterReport]>,
    /// The tick's water fields, in the order of their slots.
    pub water_fields: Option<std::sync::Arc<[crate::base::id::FieldId]>>,
    pub sets: Vec<SetReport>,
    pub observations: Cow<'a, [f32]>,
    pub hash: Option<u64>,
    pub has_sleep_events: bool,
    pub is_skipped: bool,
    /// Whether the tick was skipped while bodies had been told to sleep in it. The next tick inherits those requests.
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
            water: self.water.into_owned().into(),
            water_fields: self.water_fields,
            sets: self.sets,
            observations: self.observations.into_owned().into(),
            hash: self.hash,
            has_sleep_events: self.has_sleep_events,
            is_skipped: self.is_skipped,
            defers_sleep_orders: self.defers_sleep_orders,
        }
    }
}

impl Model {
    /// Takes in the report of the oldest tick in flight. Events are raised in the order that `Event` documents.
    pub fn take_in(&mut self, report: &TickReport<'_>) {
        let tick = report.tick;
        self.take_in_bodies(tick, &report.bodies);
        let mut with_events: Vec<_> =
            report.bodies.iter().filter(|body| body.flags.intersects(BodyFlags::EVENTS)).collect();
        with_events.sort_unstable_by_key(|body| body.body);

        if report.is_skipped {
            self.event_queue.push(tick, EventKind::TickSkipped);
        }
        // If the next tick has been recorded already, the pipeline has passed the requests on to it.
        if report.defers_sleep_orders && self.next_tick == tick + 1 {
            self.edit_queue.note_sleep_request();
        }
        if report.has_sleep_events {
            self.raise_body_events(tick, &with_events, BodyFlags::WOKE, EventKind::Wake);
        }
        self.take_in_pairs(report);
        self.take_in_joints(tick, &report.joints);
        self.raise_fractures(tick, &with_events);
        self.take_in_water(report, &with_events);
        if report.has_sleep_events {
            self.raise_body_events(tick, &with_events, BodyFlags::SLEPT, EventKind::Sleep);
        }
        self.raise_body_events(tick, &with_events, BodyFlags::FROZE, EventKind::Frozen);
        self.raise_body_events(tick, &with_events, BodyFlags::KILLED, EventKind::Removed);
        for body in with_events {
            if body.flags.contains(BodyFlags::KILLED) {
                self.note_killed(body.body, tick);
            }
        }
        for contact in report.contacts.iter() {
            self.take_in_contact(tick, contact);
        }
        for set in &report.sets {
            for &particles in &set.torn_links {
                let tear = Tear { set: set.id, particles, world: self.world_of(set.id.index()) };
                self.event_queue.push(tick, EventKind::Tear(tear));
            }
            if let Ok(slot) = self.particles.slot_of(set.id) {
                self.particles[slot].take_in(set);
            }
        }
        self.readings.set_observations(&report.observations);
        if let Some(hash) = report.hash {
            self.readings.push_hash(tick, hash);
        }
    }

    /// Drops the tombstones that only ticks up to `tick` need. Call it once nothing more will be asked about that tick.
    pub fn forget_through(&mut self, tick: u64) {
        self.tombstones.forget_through(tick);
        self.labels.removed.forget_through(tick);
    }

    fn take_in_bodies(&mut self, tick: u64, reports: &[BodyReport]) {
        let cells = self.cells;
        let pose_of =
            |report: &BodyReport| Pose::new(cells.join(report.cell, report.offset), Quat::from_array(report.rotation));
        self.mirror.forget_translations_through(tick);
        for report in reports {
            let pose = pose_of(report);
            let update = if report.flags.intersects(BodyFlags::WHOLE | BodyFlags::PIECE) {
                let report = self.take_in_piece(tick, pose, report);
                self.mirror.take_in(tick, pose, &report)
            } else {
                self.mirror.take_in(tick, pose, report)
            };
            if update.has_resumed {
                self.interpolation.resume(report.body, pose, tick + 1);
            }
            if update.has_resumed || update.has_moved {
                self.note_moved(report.body);
            }
        }
        let moves = reports.iter().map(|report| Move {
            slot: report.body,
            pose: pose_of(report),
            is_teleport: report.flags.contains(BodyFlags::TELEPORTED),
        });
        self.interpolation.take_in(tick, moves);
    }

    /// Notes that a body's pose in the mirror has changed. The slot may be empty.
    pub(super) fn note_moved(&mut self, slot: u32) {
        self.moved_bodies.insert(slot);
        self.query_tree.invalidate_body(&self.shapes, slot);
    }

    /// Raises an event for each of the bodies that has `flag`.
    fn raise_body_events(
        &mut self,
        tick: u64,
        bodies: &[&BodyReport],
        flag: BodyFlags,
        kind: fn(BodyInfo) -> EventKind,
    ) {
        for body in bodies.iter().filter(|body| body.flags.contains(flag)) {
            let info = self.tombstones.bodies.find(body.body, tick).unwrap_or_else(|| self.body_info(body.body));
            self.event_queue.push(tick, kind(info));
        }
    }

    fn note_killed(&mut self, slot: u32, tick: u64) {
        let is_already_removed = self.tombstones.bodies.find(slot, tick).is_some();
        if !is_already_removed {
            self.set_gone(slot);
            self.lifecycle.note_killed(self.bodies.id_at(slot), tick);
        }
    }

    fn take_in_joints(&mut self, tick: u64, reports: &[JointReport]) {
        let mut broken = Vec::new();
        for report in reports {
            let has_broken = report.flags.contains(JointFlags::BROKEN);
            let removed = self.tombstones.joints.find(report.joint, tick);
            if has_broken {
                broken.push(removed.unwrap_or_else(|| self.joint_info(report.joint)));
            }
            if removed.is_none() {
                self.joints.store_report(tick, report, has_broken);
            }
        }
        broken.sort_unstable_by_key(|joint| joint.id);
        for joint in broken {
            self.joints.note_broken(joint.id, tick);
            self.event_queue.push(tick, EventKind::JointBreak(joint));
        }
    }

    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + use<> {
        self.event_queue.drain()
    }

    /// How many events wait to be drained, if that is more than `most`.
    pub fn event_backlog_beyond(&mut self, most: usize) -> Option<usize> {
        self.event_queue.backlog_beyond(most)
    }

    /// Frees the memory that is kept for the events of later ticks.
    pub fn release_event_memory(&mut self) {
        self.event_queue.release_spare_lists();
    }

    /// Takes the slots of the mirrored bodies whose pose has changed since the last call, in order.
    pub fn drain_moved(&mut self) -> Vec<u32> {
        let mut slots = self.moved_bodies.take();
        slots.extend(self.carried_by(slots.iter().copied()));
        slots.retain(|&slot| self.bodies.get(slot).is_some() && self.mirrored(slot).status == MirrorStatus::Current);
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub fn body_info(&self, slot: u32) -> BodyInfo {
        BodyInfo { id: self.bodies.id_at(slot), world: self.world_of(slot), user_data: self.bodies[slot].user_data }
    }

    pub fn shape_info(&self, slot: u32) -> ShapeInfo {
        self.labels.get(slot)
    }

    /// Copies a shape's label from its record and its body's. Call it whenever either may have changed the label.
    pub(super) fn relabel(&mut self, slot: u32) {
        let record = &self.shapes[slot];
        self.labels.set(ShapeInfo {
            id: self.shapes.id_at(slot),
            user_data: record.shape.user_data,
            material_tag: record.shape.material_tag,
            body: self.body_info(record.body),
        });
    }

    pub fn joint_info(&self, slot: u32) -> JointInfo {
        let user_data = self.joints[slot].joint.user_data;
        JointInfo { id: self.joints.id_at(slot), world: self.world_of(slot), user_data }
    }

    /// The shape that held a slot in `tick`, even if it has been removed since.
    pub fn shape_in(&self, slot: u32, tick: u64) -> ShapeInfo {
        self.labels.get_in(slot, tick)
    }

    /// Does as `shape_in`. If the shape was concave and `triangle` has a material of its own, the result has its tag.
    pub fn triangle_in(&self, slot: u32, tick: u64, triangle: Option<u32>) -> ShapeInfo {
        let mut info = self.shape_in(slot, tick);
        if let Some(triangle) = triangle
            && let Some(tag) = self.triangle_tag(slot, tick, triangle)
        {
            info.material_tag = tag;
        }
        info
    }

    fn triangle_tag(&self, slot: u32, tick: u64, triangle: u32) -> Option<u32> {
        match self.tombstones.concave_shapes.find(slot, tick) {
            Some(concave) => concave.tag_of(triangle),
            None => self.cooked_of(&self.shapes.get(slot)?.shape).concave.as_ref()?.tag_of(triangle),
        }
    }
}
