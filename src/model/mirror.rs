//! The host's copy of the last finished tick, under the values that setters have given since.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use super::Model;
use crate::base::copy_on_write::Pages;
use crate::base::math::Pose;
use crate::schema::{BodyFlags, BodyReport};

/// A stamp that is ahead of a report by more than this is really an old one that has wrapped round.
const FURTHEST_AHEAD: u32 = 1 << 16;

/// What a setter can give a value of its own. The velocities go by axis.
#[derive(Clone, Copy)]
pub enum WriteVersion {
    Position,
    Rotation,
    Velocity(usize),
    AngularVelocity(usize),
}

impl WriteVersion {
    fn index(self) -> usize {
        match self {
            Self::Position => 0,
            Self::Rotation => 1,
            Self::Velocity(axis) => 2 + axis,
            Self::AngularVelocity(axis) => 5 + axis,
        }
    }
}

/// Whether a body's entry can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum MirrorStatus {
    #[default]
    Current,
    Hidden,
    /// It was hidden, and is current again once this tick has reported.
    Awaited(u64),
    /// The GPU has killed it.
    Gone,
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Mirrored {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub is_frozen: bool,
    pub is_asleep: bool,
    pub sight: MirrorStatus,
    /// By field, the low bits of the first tick whose report knows of its last setter.
    #[serde(skip)]
    stamps: [u32; 8],
}

impl Mirrored {
    /// As it is with no tick in flight before `tick`.
    pub fn settled(self, tick: u64) -> Self {
        Self { stamps: [tick as u32; 8], ..self }
    }

    /// Keeps reports from before `tick` off the field.
    pub fn stamp(&mut self, field: WriteVersion, tick: u64) {
        self.stamps[field.index()] = tick as u32;
    }

    fn accepts(&self, field: WriteVersion, tick: u64) -> bool {
        !(1..FURTHEST_AHEAD).contains(&self.stamps[field.index()].wrapping_sub(tick as u32))
    }

    fn update(&mut self, tick: u64, pose: Pose, report: &BodyReport) {
        if self.accepts(WriteVersion::Position, tick) {
            self.pose.position = pose.position;
            self.is_frozen = report.flags.contains(BodyFlags::FROZEN);
            self.is_asleep = report.flags.contains(BodyFlags::ASLEEP);
        }
        if self.accepts(WriteVersion::Rotation, tick) {
            self.pose.rotation = pose.rotation;
        }
        for axis in 0..3 {
            if self.accepts(WriteVersion::Velocity(axis), tick) {
                self.velocity[axis] = report.linear[axis];
            }
            if self.accepts(WriteVersion::AngularVelocity(axis), tick) {
                self.angular_velocity[axis] = report.angular[axis];
            }
        }
    }
}

#[derive(Default, Clone)]
pub struct Mirror {
    pub bodies: Pages<Mirrored>,
    /// By slot, the translations that no report has yet included, with their ticks.
    translations: HashMap<u32, Vec<(u64, DVec3)>>,
}

impl Mirror {
    pub fn spawn(&mut self, slot: u32, body: &super::Body, tick: u64) {
        self.bodies.grow_to(slot as usize + 1, Mirrored::default());
        self.bodies[slot as usize] = Mirrored {
            pose: body.pose,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            stamps: [tick as u32; 8],
            ..Mirrored::default()
        };
        self.translations.remove(&slot);
    }

    pub fn place(&mut self, slot: u32, position: DVec3, tick: u64) {
        let body = &mut self.bodies[slot as usize];
        body.stamp(WriteVersion::Position, tick);
        (body.pose.position, body.is_frozen) = (position, false);
        self.translations.remove(&slot);
    }

    pub fn translate(&mut self, slot: u32, by: DVec3, tick: u64) {
        self.bodies[slot as usize].pose.position += by;
        self.translations.entry(slot).or_default().push((tick, by));
    }
}

/// The bodies whose pose has changed since the user last asked.
#[derive(Default)]
pub struct Moved {
    /// Each once.
    slots: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Moved {
    pub fn note(&mut self, slot: u32) {
        self.is_listed.resize(self.is_listed.len().max(slot as usize + 1), false);
        if !std::mem::replace(&mut self.is_listed[slot as usize], true) {
            self.slots.push(slot);
        }
    }

    /// In order.
    pub fn take(&mut self) -> Vec<u32> {
        self.slots.iter().for_each(|&slot| self.is_listed[slot as usize] = false);
        self.slots.sort_unstable();
        std::mem::take(&mut self.slots)
    }
}

impl Model {
    pub(super) fn mirror_in(&mut self, tick: u64, reports: &[BodyReport]) {
        self.mirror.translations.retain(|_, pending| {
            pending.retain(|&(due, _)| due > tick);
            !pending.is_empty()
        });
        let cells = self.cells;
        let pose_of =
            |report: &BodyReport| Pose::new(cells.join(report.cell, report.offset), Quat::from_array(report.rotation));
        for report in reports {
            let (slot, mut pose) = (report.body, pose_of(report));
            let body = &mut self.mirror.bodies[slot as usize];
            let is_back = matches!(body.sight, MirrorStatus::Awaited(from) if from <= tick);
            if is_back {
                body.sight = MirrorStatus::Current;
                self.playback.resume(slot, pose, tick + 1);
            }
            if !self.mirror.translations.is_empty() {
                pose.position +=
                    self.mirror.translations.get(&slot).into_iter().flatten().map(|&(_, by)| by).sum::<DVec3>();
            }
            let before = body.pose;
            body.update(tick, pose, report);
            if is_back || body.pose != before {
                self.note_moved(slot);
            }
        }
        let moves =
            reports.iter().map(|report| (report.body, pose_of(report), report.flags.contains(BodyFlags::TELEPORTED)));
        self.playback.take_in(tick, moves);
    }

    pub fn note_moved(&mut self, slot: u32) {
        self.moved.note(slot);
        self.touch_shapes_of(slot);
    }

    pub fn mirror_status_of(&self, slot: u32) -> MirrorStatus {
        self.mirror.bodies[slot as usize].sight
    }
}
