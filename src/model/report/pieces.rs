//! Where the pieces of breakable bodies are, according to the mirror.
//!
//! The GPU reports only the bodies that it simulates. A piece that another body carries is reported when it changes its
//! carrier, and its pose and velocity follow from the carrier's.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use super::{MirrorStatus, MirroredBody};
use crate::base::math::Pose;
use crate::model::Model;
use crate::model::event::EventKind;
use crate::schema::{BodyFlags, BodyReport};

impl Model {
    /// A body's entry in the mirror, or for a piece that is carried what follows from its carrier's.
    pub fn mirrored(&self, slot: u32) -> Cow<'_, MirroredBody> {
        let own = self.mirror.body(slot);
        let Some(carrier_slot) = own.carrier.filter(|_| own.status != MirrorStatus::Gone) else {
            return Cow::Borrowed(own);
        };
        let mut piece = *self.mirror.body(carrier_slot);
        let offset = self.offset_in_carrier(slot, carrier_slot);
        let center = self.bodies[carrier_slot].mass_override.center.unwrap_or_default();
        piece.velocity += piece.angular_velocity.cross(piece.pose.rotation * (offset - center));
        piece.pose.position = piece.pose.transform_point(offset);
        piece.carrier = own.carrier;
        Cow::Owned(piece)
    }

    fn offset_in_carrier(&self, slot: u32, carrier: u32) -> Vec3 {
        let (Some(own), Some(carrier)) = (self.breakables.role(slot), self.breakables.role(carrier)) else {
            return Vec3::ZERO;
        };
        let record = self.breakables.of_role(own);
        record.origin_of(own.piece) - record.origin_of(carrier.piece)
    }

    /// The pose to draw a body at, or `None` before the first frame.
    pub fn interpolated_pose(&self, slot: u32) -> Option<Pose> {
        match self.interpolation.shown_carrier(slot).or(self.mirror.body(slot).carrier) {
            Some(carrier) => Some(
                self.interpolated_pose(carrier)? * Pose::new(self.offset_in_carrier(slot, carrier), Quat::IDENTITY),
            ),
            None => self.interpolation.pose(slot),
        }
    }

    /// Whether a body's shapes are part of the simulation. A breakable body collides either as its outline or as its
    /// pieces, and a projectile that is stuck does not collide at all.
    pub fn has_live_shapes(&self, slot: u32) -> bool {
        let Some(role) = self.breakables.role(slot) else { return !self.mirror.body(slot).is_stuck };
        let fills_outline = self.breakables.of_role(role).fracture.fracture.pattern.fills_outline;
        role.piece.is_some() == (!fills_outline || self.mirror.body(role.whole).is_broken)
    }

    /// Whether a body is a whole, whose outline is never drawn, since its pieces are.
    pub fn is_whole(&self, slot: u32) -> bool {
        self.breakables.get(slot).is_some()
    }

    /// The pieces that some bodies carry.
    pub fn carried_by(&self, slots: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut carriers = BTreeMap::<u32, BTreeSet<u32>>::new();
        if self.breakables.is_empty() {
            return Vec::new();
        }
        for slot in slots {
            if let Some(role) = self.breakables.role(slot) {
                carriers.entry(role.whole).or_default().insert(slot);
            }
        }
        let mut carried = Vec::new();
        for (whole, carriers) in carriers {
            let is_carried = |piece: &&u32| self.mirror.body(**piece).carrier.is_some_and(|c| carriers.contains(&c));
            carried.extend(self.breakables.pieces_of(whole).iter().filter(is_carried));
        }
        carried
    }

    /// Takes in the report of a whole or a piece, as far as that differs from any other body's. Returns the report that
    /// the mirror is to take in.
    pub(super) fn take_in_piece(&mut self, tick: u64, pose: Pose, report: &BodyReport) -> BodyReport {
        let slot = report.body;
        let is_current = self.tombstones.bodies.find(slot, tick).is_none();
        let Some(role) = self.breakables.role(slot).filter(|_| is_current) else { return *report };
        let mut report = *report;
        // A fragment's velocity is reported at its origin, and the mirror has that of the whole's own centre of mass.
        if report.flags.contains(BodyFlags::OWN_MASS) {
            let center = self.bodies[slot].mass_override.center.unwrap_or_default();
            report.linear += report.angular.cross(pose.rotation * center);
        }
        let old_carrier = self.mirror.body(slot).carrier;
        let carrier = report.carrier();
        if let Some(old_carrier) = old_carrier.filter(|_| carrier != old_carrier) {
            self.interpolation.leave_carrier(slot, old_carrier, pose, tick);
            self.note_moved(slot);
        }
        self.mirror.replace_carrier(slot, carrier);
        let has_left = role.piece.is_some() && carrier != Some(role.whole);
        if has_left && !self.mirror.body(role.whole).is_broken {
            self.mirror.set_broken(role.whole);
            self.note_moved(role.whole);
        }
        if report.flags.contains(BodyFlags::DEBRIS) {
            let expiry = tick + self.breakables.of_role(role).parts.debris_ticks;
            self.breakables.note_debris(expiry, self.bodies.id_at(slot));
        }
        report
    }

    /// Raises one event for each whole that any of these bodies has come away from.
    pub(super) fn raise_fractures(&mut self, tick: u64, bodies: &[&BodyReport]) {
        let mut wholes = BTreeMap::new();
        for body in bodies.iter().filter(|body| body.flags.contains(BodyFlags::FRACTURED)) {
            let living = || self.breakables.role(body.body).map(|role| self.body_info(role.whole));
            if let Some(whole) = self.tombstones.wholes.find(body.body, tick).or_else(living) {
                wholes.insert(whole.id, whole);
            }
        }
        for whole in wholes.into_values() {
            self.event_queue.push(tick, EventKind::Fracture(whole));
        }
    }
}
