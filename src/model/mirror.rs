//! The host's copy of the last finished tick, under the values that setters have given since.

use glam::{Quat, Vec3};

use super::Model;
use crate::layout::{BODY_FROZEN, BODY_TELEPORTED, BodyReport};
use crate::{BodyId, Pose};

/// A stamp that is ahead of a report by more than this is really an old one that has wrapped round.
const FURTHEST_AHEAD: u32 = 1 << 16;

/// What a setter can give a value of its own. The velocities go by axis.
#[derive(Clone, Copy)]
pub enum Field {
    Position,
    Rotation,
    Velocity(usize),
    AngularVelocity(usize),
}

impl Field {
    fn index(self) -> usize {
        match self {
            Self::Position => 0,
            Self::Rotation => 1,
            Self::Velocity(axis) => 2 + axis,
            Self::AngularVelocity(axis) => 5 + axis,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Mirrored {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub is_frozen: bool,
    /// By field, the low bits of the first tick whose report knows of its last setter.
    stamps: [u32; 8],
}

impl Mirrored {
    /// Keeps reports from before `tick` off the field.
    pub fn stamp(&mut self, field: Field, tick: u64) {
        self.stamps[field.index()] = tick as u32;
    }

    fn accepts(&self, field: Field, tick: u64) -> bool {
        !(1..FURTHEST_AHEAD).contains(&self.stamps[field.index()].wrapping_sub(tick as u32))
    }
}

#[derive(Default)]
pub struct Mirror {
    pub bodies: Vec<Mirrored>,
    /// Bodies that have frozen and not yet been handed to the user.
    pub newly_frozen: Vec<BodyId>,
}

impl Mirror {
    pub fn spawn(&mut self, slot: u32, pose: Pose, velocity: Vec3, angular_velocity: Vec3, tick: u64) {
        self.bodies.resize(self.bodies.len().max(slot as usize + 1), Mirrored::default());
        self.bodies[slot as usize] =
            Mirrored { pose, velocity, angular_velocity, is_frozen: false, stamps: [tick as u32; 8] };
    }
}

impl Model {
    pub fn take_in(&mut self, tick: u64, reports: &[BodyReport]) {
        let cells = self.cells;
        let pose_of =
            |report: &BodyReport| Pose::new(cells.join(report.cell, report.offset), Quat::from_array(report.rotation));
        for report in reports {
            let (body, pose) = (&mut self.mirror.bodies[report.body as usize], pose_of(report));
            if body.accepts(Field::Position, tick) {
                body.pose.position = pose.position;
                let was_frozen = std::mem::replace(&mut body.is_frozen, report.flags & BODY_FROZEN != 0);
                if body.is_frozen && !was_frozen && self.bodies.get(report.body).is_some() {
                    self.mirror.newly_frozen.push(self.bodies.id_at(report.body));
                }
            }
            if body.accepts(Field::Rotation, tick) {
                body.pose.rotation = pose.rotation;
            }
            for axis in 0..3 {
                if body.accepts(Field::Velocity(axis), tick) {
                    body.velocity[axis] = report.linear[axis];
                }
                if body.accepts(Field::AngularVelocity(axis), tick) {
                    body.angular_velocity[axis] = report.angular[axis];
                }
            }
        }
        let moves = reports.iter().map(|report| (report.body, pose_of(report), report.flags & BODY_TELEPORTED != 0));
        self.playback.take_in(tick, moves);
    }
}
