//! Takes in the sections of a report that are about pairs of shapes: begins and ends, hits, and streamed contacts.

use glam::Vec3;

use super::TickReport;
use super::touch_keys::{self, PackedTouch};
use super::touch_log::TouchChange;
use crate::model::Model;
use crate::model::event::{Contact, ContactPoint, EventKind};
use crate::schema::{self, ContactReport, ShapeKind, TouchFlags};

/// In a planar world, two points of a contact are merged if they are closer than this fraction of the slop.
const PLANAR_MERGE_DISTANCE: f64 = 0.25;

impl Model {
    /// Queues a tick's begins, ends and hits unresolved. Only what a getter shows has to be looked up at once.
    pub(super) fn take_in_pairs(&mut self, report: &TickReport<'_>) {
        let tick = report.tick;
        if !report.touches.is_empty() || !report.hits.is_empty() {
            let mut lists = self.event_queue.empty_lists();
            let mut with_sensors = Vec::new();
            lists.touches.reserve(report.touches.len());
            for touch in report.touches.iter() {
                if touch.flags.contains(TouchFlags::UNSTREAMED) {
                    self.readings.remove_contacts(touch.a, touch.b);
                }
                if touch.flags.intersects(TouchFlags::BEGIN | TouchFlags::END) {
                    lists.touches.push(PackedTouch::new(touch));
                    if touch.flags.contains(TouchFlags::SENSOR) {
                        with_sensors.push(PackedTouch::new(touch));
                    }
                }
            }
            self.update_sensor_contents(tick, with_sensors);

            lists.hits.extend_from_slice(&report.hits);
            if self.may_report_triangles() {
                let tag_of = |hit: &schema::Hit| self.triangle_tag(hit.a, tick, schema::some(hit.triangle)?);
                lists.triangle_tags.extend(report.hits.iter().map(tag_of));
            }
            self.event_queue.push_raw(tick, lists, &self.labels, self.cells);
        }
        if report.omitted_hits > 0 {
            self.event_queue.push(tick, EventKind::HitsOmitted(report.omitted_hits));
        }
    }

    fn may_report_triangles(&self) -> bool {
        self.shapes.counts().by_kind[ShapeKind::Concave as usize] > 0 || !self.tombstones.concave_shapes.is_empty()
    }

    fn update_sensor_contents(&mut self, tick: u64, mut touches: Vec<PackedTouch>) {
        touch_keys::drop_renewals(&mut touches, tick, &self.labels);
        for touch in touches {
            let TouchChange { begins, shapes: [sensor, visitor], .. } = touch.resolve(tick, &self.labels);
            if begins {
                self.readings.enter_sensor(sensor.id, visitor);
            } else {
                self.readings.leave_sensor(sensor.id, visitor.id);
            }
        }
    }

    /// One invocation reports all of a pair's manifolds, so they come in a fixed order and need no sorting.
    pub(super) fn take_in_contact(&mut self, tick: u64, report: &ContactReport) {
        let triangle = schema::some(report.triangle);
        // A triangle belongs to the report's first shape.
        let first = self.triangle_in(report.a, tick, triangle);
        let second = self.shape_in(report.b, tick);
        let (a, b, sign) = if report.a < report.b { (first, second, 1.0) } else { (second, first, -1.0) };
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
}
