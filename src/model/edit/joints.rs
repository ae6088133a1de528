//! Adding, changing and removing joints.

use super::filters::Pairs;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::JointId;
use crate::model::definition::Frames;
use crate::model::parts::joints::JointBodies;
use crate::model::{BatchFeatures, Command, Joint, JointKind, MirrorStatus, Model};
use crate::schema::{EditKind, JointWriteFlags};

impl Model {
    /// Checks a joint, and returns the slots of its bodies.
    pub fn check_joint(&self, joint: &Joint) -> Result<JointBodies> {
        self.check_joint_settings(joint)?;
        let is_gear = joint.kind == JointKind::Gear;
        let (body_a, body_b) = match (joint.bodies, joint.partners) {
            (Some((None, b)), None) if !is_gear => (None, self.bodies.slot_of(b)?),
            (Some((Some(a), b)), None) if !is_gear => (Some(self.bodies.slot_of(a)?), self.bodies.slot_of(b)?),
            (None, Some([first, second])) if is_gear => (Some(self.geared_body(first)?), self.geared_body(second)?),
            _ => {
                let requirement = "a gear of two joints, or another kind between bodies";
                return Err(check::invalid("kind", joint.kind, requirement));
            }
        };
        for body in body_a.into_iter().chain([body_b]) {
            self.check_no_piece(body, "a joint")?;
        }
        self.check_joint_settings(&self.able_to_come_away(*joint, (body_a, body_b)))?;
        if let Some(body_a) = body_a {
            let world = self.world_of(body_a);
            if world != self.world_of(body_b) {
                let requirement = format!("that of body a, {world}: no joint crosses worlds");
                return Err(check::invalid("the world of body b", self.world_of(body_b), requirement));
            }
            if body_a == body_b {
                let requirement = "another than a: a body cannot be joined to itself";
                return Err(check::invalid("body b", self.bodies.id_at(body_b), requirement));
            }
        }
        Ok((body_a, body_b))
    }

    /// A joint on a breakable body breaks if the piece at its anchor comes away, so it has to be one that can break.
    fn able_to_come_away(&self, joint: Joint, (body_a, body_b): JointBodies) -> Joint {
        let is_on_whole = body_a.into_iter().chain([body_b]).any(|body| self.is_whole(body));
        if is_on_whole && joint.kind != JointKind::Gear {
            return Joint { break_force: joint.break_force.or(Some(check::LARGEST)), ..joint };
        }
        joint
    }

    fn check_joint_settings(&self, joint: &Joint) -> Result<()> {
        joint.check(self.cells)?;
        let declared = self.config.batch_features;
        if joint.kind == JointKind::General {
            return declared.allow(BatchFeatures::GENERAL_JOINTS, "a general joint", true);
        }
        declared.allow(BatchFeatures::JOINT_EXTRAS, "any joint but a plain spherical one", !joint.is_plain())
    }

    /// Checks one of a gear's two joints, and returns the slot of that joint's body b.
    fn geared_body(&self, partner: JointId) -> Result<u32> {
        let record = &self.joints[self.joints.slot_of(partner)?];
        match record.joint.kind {
            JointKind::Revolute | JointKind::Prismatic => Ok(record.bodies.1),
            kind => Err(check::invalid("a gear's joint", kind, "revolute or prismatic")),
        }
    }

    /// `bodies` is what `check_joint` returned.
    pub fn add_joint(&mut self, joint: Joint, bodies: JointBodies) -> JointId {
        let joint = self.able_to_come_away(joint, bodies);
        let id = self.joints.add(self.world_of(bodies.1), joint, bodies, self.next_tick, &self.bodies);
        self.send_anchors(id.index());
        self.set_joined_bodies_ignored(id.index(), !joint.collides, Pairs::FindAfresh);
        id
    }

    /// Sends a joint's two anchors. One that is given in world space has to be turned into its body's frame, and only
    /// the GPU knows where the body is, so it goes among that body's edits. Any other goes in the joint's own write.
    fn send_anchors(&mut self, slot: u32) {
        let joint = self.joints[slot].joint;
        let (body_a, body_b) = self.joints[slot].bodies;
        let is_in_world_space = joint.kind != JointKind::Gear && matches!(joint.frames, Frames::World { .. });
        let [pose_a, pose_b] = joint.frames.poses();
        let mut flags = JointWriteFlags::empty();
        for (side, body, pose) in [(0, body_a, pose_a), (1, Some(body_b), pose_b)] {
            match body {
                Some(body) if is_in_world_space => {
                    let anchor = 2 * slot + side;
                    self.push_edit(body, EditKind::Anchor, anchor, pose.rotation.into(), pose.position);
                }
                _ if side == 0 => flags |= JointWriteFlags::ANCHORED_A,
                _ => flags |= JointWriteFlags::ANCHORED_B,
            }
        }
        self.joints.queue_write(slot, flags);
    }

    /// Cancels any anchor edits that a joint has queued for the next tick.
    fn withdraw_anchors(&mut self, slot: u32) {
        if self.joints.pending_writes().contains_key(&slot) {
            self.edit_queue.withdraw_anchors(slot);
        }
    }

    pub(in crate::model) fn set_joined_bodies_ignored(&mut self, slot: u32, is_ignored: bool, pairs: Pairs) {
        if let (Some(body_a), body_b) = self.joints[slot].bodies {
            self.set_ignored([body_a, body_b], slot, is_ignored, pairs);
        }
    }

    /// Checks and replaces a joint's definition. This edit adds itself to the journal.
    pub fn replace_joint(&mut self, slot: u32, joint: Joint) -> Result<()> {
        let joint = self.able_to_come_away(joint, self.joints[slot].bodies);
        self.check_joint_settings(&joint)?;
        let old = self.joints[slot].joint;
        if joint.kind != old.kind || joint.bodies != old.bodies || joint.partners != old.partners {
            let requirement = "of the same kind and bodies: add a new joint instead";
            return Err(check::invalid("the definition", joint.kind, requirement));
        }
        let id = self.joints.id_at(slot);
        self.note(|| {
            if joint == old.target(joint.target) {
                Command::SetTarget(id, joint.target)
            } else {
                Command::SetJoint(id, Box::new(joint))
            }
        });

        // Targets may change in every tick, so they have a small upload of their own.
        let Joint { target, target_rotation, steering_angle, .. } = joint;
        if joint == (Joint { target, target_rotation, steering_angle, ..old }) {
            self.joints.set_targets(slot, joint);
            return Ok(());
        }
        let has_new_frames = joint.frames != old.frames;
        if has_new_frames {
            self.withdraw_anchors(slot);
        }
        self.joints.set_definition(slot, joint, self.next_tick);
        if has_new_frames {
            self.send_anchors(slot);
        }
        self.set_joined_bodies_ignored(slot, !joint.collides, Pairs::FindAfresh);
        Ok(())
    }

    /// Removes a joint, and the gears that couple it.
    pub fn remove_joint(&mut self, slot: u32) {
        self.discard_joint(slot, Pairs::FindAfresh);
    }

    /// Frees the slot of a joint that broke. The GPU has let its bodies collide since then, so their pairs are kept.
    pub(super) fn remove_broken_joint(&mut self, slot: u32) {
        self.discard_joint(slot, Pairs::Keep);
        self.assembly_moves.note_broken(slot);
    }

    fn discard_joint(&mut self, slot: u32, pairs: Pairs) {
        for gear in self.joints.gears_of(slot) {
            self.remove_joint(gear);
        }
        self.tombstones.joints.insert(slot, self.next_tick, self.joint_info(slot));
        self.set_joined_bodies_ignored(slot, false, pairs);
        self.withdraw_anchors(slot);
        self.joints.remove(slot);
    }

    /// Removes all the joints of a body that is itself being removed.
    pub(super) fn remove_joints_of(&mut self, body: u32) {
        // Removing a joint can remove gears too, so the list is read afresh each time.
        while let Some(slot) = self.joints.first_of(body) {
            self.remove_joint(slot);
        }
        self.joints.forget_body(body);
    }

    /// Returns false once the host has heard that a joint broke, or that the GPU ended a body or a joint that it needs.
    pub fn is_joint_whole(&self, slot: u32) -> bool {
        let record = &self.joints[slot];
        let mut partners = record.joint.partners.into_iter().flatten();
        !record.mirror.is_broken
            && record.members.iter().all(|&body| self.mirror.status(body) != MirrorStatus::Gone)
            && partners.all(|partner| self.is_joint_whole(partner.index()))
    }

    /// Whether a joint is read back, and its report is not left over from before its mirror was switched off.
    pub fn is_joint_mirrored(&self, slot: u32) -> bool {
        let record = &self.joints[slot];
        let is_current = record.mirror.tick == 0 || record.mirror.tick >= record.mirror.reported_from;
        self.config.mirror && record.joint.is_mirrored && is_current
    }
}
