//! The edits that move bodies: teleports, velocities, forces, sleep, and the moves of assemblies.
//!
//! An edit whose result the host can tell also writes the mirror, so that the getters show it at once.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Quat, Vec3, Vec4};

use crate::base::id::BodyId;
use crate::base::math::{Axes, Pose};
use crate::model::{AssemblyMove, BodyType, CarrierPoint, Command, JointKind, MirrorStatus, Model, OnHit, Push};
use crate::schema::{self, BodyFlags, EditKind, ProxyFlags};

/// The slots of the bodies that joints connect, and of those joints, each with its two bodies.
struct JoinedBodies {
    bodies: BTreeSet<u32>,
    joints: BTreeMap<u32, [u32; 2]>,
}

impl Model {
    pub fn set_position(&mut self, slot: u32, position: DVec3) {
        self.mirror.set_position(slot, position, self.next_tick);
        self.edit_body(slot, EditKind::Position, 0, Vec4::ZERO, position);
        self.note_teleport(slot);
    }

    pub fn set_rotation(&mut self, slot: u32, rotation: Quat) {
        self.mirror.set_rotation(slot, rotation, self.next_tick);
        self.edit_body(slot, EditKind::Rotation, 0, rotation.into(), DVec3::ZERO);
        self.note_teleport(slot);
    }

    pub fn translate(&mut self, slot: u32, offset: Vec3) {
        self.mirror.translate(slot, offset.as_dvec3(), self.next_tick);
        self.edit_body(slot, EditKind::Translate, 0, offset.extend(0.0), DVec3::ZERO);
        self.note_teleport(slot);
    }

    fn note_teleport(&mut self, slot: u32) {
        self.note_moved(slot);
        let record = &self.bodies[slot];
        if record.body_type == BodyType::Static || record.properties.on_hit == Some(OnHit::Stick) {
            // The GPU looks at the shapes of a static body, or of one that is stuck, only when they are uploaded.
            self.resend_shapes_of(slot, ProxyFlags::empty());
        } else {
            self.shapes.count_teleport(slot);
        }
    }

    pub fn set_target_pose(&mut self, slot: u32, target: Pose) {
        self.edit_body(slot, EditKind::Target, 0, target.rotation.into(), target.position);
    }

    /// For the next tick, replaces the position in a kinematic body's target pose with a point of another body, the
    /// carrier. The point is in the carrier's frame. This edit adds itself to the journal.
    pub fn ride(&mut self, body: BodyId, carrier: BodyId, point: Vec3) {
        self.edit_queue.attach(body, CarrierPoint { carrier, point });
        self.note(|| Command::Ride { body, carrier, point });
    }

    pub fn set_velocity(&mut self, slot: u32, axes: Axes, velocity: Vec3) {
        self.edit_body(slot, EditKind::Velocity, axes.0, velocity.extend(0.0), DVec3::ZERO);
        self.mirror.set_velocity(slot, axes, velocity, self.next_tick);
    }

    pub fn set_angular_velocity(&mut self, slot: u32, axes: Axes, angular_velocity: Vec3) {
        self.edit_body(slot, EditKind::Spin, axes.0, angular_velocity.extend(0.0), DVec3::ZERO);
        self.mirror.set_angular_velocity(slot, axes, angular_velocity, self.next_tick);
    }

    pub fn add_velocity(&mut self, slot: u32, change: Vec3) {
        self.edit_body(slot, EditKind::AddVelocity, 0, change.extend(0.0), DVec3::ZERO);
    }

    pub fn add_angular_velocity(&mut self, slot: u32, change: Vec3) {
        self.edit_body(slot, EditKind::AddAngularVelocity, 0, change.extend(0.0), DVec3::ZERO);
    }

    /// Applies an impulse or a force to a dynamic body, at `point` or else at its centre of mass.
    pub fn push_body(&mut self, slot: u32, push: Push, vector: Vec3, point: Option<DVec3>) {
        let kind = match push {
            Push::Impulse => EditKind::Impulse,
            Push::AngularImpulse => EditKind::AngularImpulse,
            Push::Force => EditKind::Force,
            Push::Torque => EditKind::Torque,
        };
        let argument = if point.is_some() { schema::EDIT_AT_POINT } else { 0 };
        self.edit_body(slot, kind, argument, vector.extend(0.0), point.unwrap_or(DVec3::ZERO));
    }

    /// Clears the forces and torques that have been applied for the next tick.
    pub fn clear_applied_forces(&mut self, slot: u32) {
        self.signal_body(slot, EditKind::ClearLoad, 0);
    }

    pub fn wake(&mut self, slot: u32) {
        self.signal_body(slot, EditKind::Wake, 0);
    }

    /// Stops a body, and asks for its whole island to sleep at the end of the next tick.
    pub fn request_sleep(&mut self, slot: u32) {
        self.hold_for_sleep(slot, BodyFlags::READY_TO_SLEEP | BodyFlags::SLEEP_REQUESTED);
    }

    /// Holds a body still for the next tick, and gives it `flags`, which make it ready to sleep at the end.
    pub(super) fn hold_for_sleep(&mut self, slot: u32, flags: BodyFlags) {
        self.signal_body(slot, EditKind::Sleep, flags.bits());
        self.edit_queue.note_sleep_request();
    }

    /// Teleports `leader` to a pose, together with all that is joined to it. If `stops` is true, they arrive at rest.
    pub fn move_assembly(&mut self, leader: u32, pose: Pose, stops: bool) {
        // The GPU is sent even the joints that the host knows to have broken. When the host hears of a break depends on
        // the ticks in flight, and no result may depend on that.
        let JoinedBodies { bodies, joints } = self.joined_to(leader, |_| true);
        let round = self.assembly_moves.next_round(&bodies);
        for &body in &bodies {
            self.signal_body(body, EditKind::Wake, round);
            self.note_teleport(body);
        }
        self.assembly_moves.push(AssemblyMove { leader, pose, stops, round, bodies, joints });
        self.move_assembly_in_mirror(leader, pose, stops);
    }

    /// Finds `leader` and the dynamic bodies that joints lead to from it. A joint counts only if `is_followed` accepts
    /// its slot, and gears and pulleys never do.
    fn joined_to(&self, leader: u32, is_followed: impl Fn(u32) -> bool) -> JoinedBodies {
        let mut joined = JoinedBodies { bodies: BTreeSet::from([leader]), joints: BTreeMap::new() };
        let mut unvisited = vec![leader];
        while let Some(body) = unvisited.pop() {
            for joint in self.joints.of_body(body) {
                let record = &self.joints[joint];
                let (Some(a), b) = record.bodies else { continue };
                let other = if a == body { b } else { a };
                let is_link = !matches!(record.joint.kind, JointKind::Gear | JointKind::Pulley) && is_followed(joint);
                if is_link && self.bodies[other].body_type == BodyType::Dynamic {
                    joined.joints.insert(joint, [a, b]);
                    if joined.bodies.insert(other) {
                        unvisited.push(other);
                    }
                }
            }
        }
        joined
    }

    fn move_assembly_in_mirror(&mut self, leader: u32, pose: Pose, stops: bool) {
        let tick = self.next_tick;
        let from = self.mirror.body(leader).pose;
        let turn = (pose.rotation * from.rotation.inverse()).normalize();
        // If the leader's old pose is unknown, the new poses of the others have to wait for the tick's report.
        let is_known = self.mirror.status(leader) == MirrorStatus::Current;
        for slot in self.joined_to(leader, |joint| is_known && self.is_joint_whole(joint)).bodies {
            let old = *self.mirror.body(slot);
            let position = pose.position + turn.as_dquat() * (old.pose.position - from.position);
            let rotation = if slot == leader { pose.rotation } else { (turn * old.pose.rotation).normalize() };
            let velocity = if stops { Vec3::ZERO } else { turn * old.velocity };
            let angular_velocity = if stops { Vec3::ZERO } else { turn * old.angular_velocity };
            self.mirror.set_position(slot, position, tick);
            self.mirror.set_rotation(slot, rotation, tick);
            self.mirror.set_velocity(slot, Axes::ALL, velocity, tick);
            self.mirror.set_angular_velocity(slot, Axes::ALL, angular_velocity, tick);
        }
    }
}
