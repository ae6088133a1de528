//! The host's copy of each body's state in the last finished tick, overlaid with what setters have given since.
//!
//! A report can be older than a setter, and must not undo it. So each field of a body has a write version, which is the
//! first tick that knows of the field's last setter. Reports of earlier ticks leave the field alone.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use crate::base::copy_on_write::Pages;
use crate::base::math::{Axes, Pose};
use crate::model::Body;
use crate::schema::{BodyFlags, BodyReport};

/// A write version that is ahead of a report by this many ticks or more is really an old one that has wrapped round.
const MAX_TICKS_AHEAD: u32 = 1 << 16;

/// Whether a body's entry in the mirror can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum MirrorStatus {
    #[default]
    Current,
    /// The body is left out of reports.
    Hidden,
    /// The body was hidden, and is current again once this tick has reported.
    Awaited(u64),
    /// The GPU has killed the body.
    Gone,
}

/// The write version of each field that has a setter, as the low bits of a tick. A velocity has one for each axis.
#[derive(Clone, Copy, Default)]
struct WriteVersions {
    position: u32,
    rotation: u32,
    velocity: [u32; 3],
    angular_velocity: [u32; 3],
}

impl WriteVersions {
    fn all(tick: u64) -> Self {
        let version = tick as u32;
        Self { position: version, rotation: version, velocity: [version; 3], angular_velocity: [version; 3] }
    }
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct MirroredBody {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub is_frozen: bool,
    pub is_asleep: bool,
    #[serde(rename = "sight")]
    pub status: MirrorStatus,
    /// For a piece that another body carries, that body's slot. The piece's own pose and velocities then mean nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carrier: Option<u32>,
    /// Whether this is a whole that has lost a piece.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_broken: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stuck: bool,
    #[serde(skip)]
    versions: WriteVersions,
}

impl MirroredBody {
    fn update(&mut self, tick: u64, pose: Pose, report: &BodyReport) {
        let accepts_report = |version: u32| !(1..MAX_TICKS_AHEAD).contains(&version.wrapping_sub(tick as u32));
        if accepts_report(self.versions.position) {
            self.pose.position = pose.position;
            self.is_frozen = report.flags.contains(BodyFlags::FROZEN);
            self.is_asleep = report.flags.contains(BodyFlags::ASLEEP);
            self.is_stuck = report.flags.contains(BodyFlags::STUCK);
        }
        if accepts_report(self.versions.rotation) {
            self.pose.rotation = pose.rotation;
        }
        for axis in 0..3 {
            if accepts_report(self.versions.velocity[axis]) {
                self.velocity[axis] = report.linear[axis];
            }
            if accepts_report(self.versions.angular_velocity[axis]) {
                self.angular_velocity[axis] = report.angular[axis];
            }
        }
    }
}

/// A translation that the reports of the ticks before `tick` do not include.
#[derive(Clone, Copy)]
struct Translation {
    tick: u64,
    offset: DVec3,
}

/// What a report did to a body's entry.
pub struct MirrorUpdate {
    /// Whether the body had been hidden, and is now current again.
    pub has_resumed: bool,
    pub has_moved: bool,
}

/// In each setter, `tick` is the tick that the edit belongs to.
#[derive(Default, Clone)]
pub struct Mirror {
    /// The entry of each body, indexed by its slot.
    bodies: Pages<MirroredBody>,
    /// The translations that no report has included yet, keyed by the body's slot. A translation is relative, so it
    /// is added to older reports instead of shutting them out.
    translations: HashMap<u32, Vec<Translation>>,
}

impl Mirror {
    pub fn body(&self, slot: u32) -> &MirroredBody {
        &self.bodies[slot as usize]
    }

    /// The entry of a slot, or `None` if no body has ever had that slot or a higher one.
    pub fn get(&self, slot: u32) -> Option<&MirroredBody> {
        self.bodies.get(slot as usize)
    }

    pub fn status(&self, slot: u32) -> MirrorStatus {
        self.body(slot).status
    }

    /// The pose in each slot, in order. That of an empty slot means nothing.
    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        self.bodies.iter().map(|body| body.pose)
    }

    /// The slots in which a clone may differ.
    pub fn unshared_with(&self, other: &Self) -> impl Iterator<Item = u32> {
        self.bodies.unshared_with(&other.bodies)
    }

    pub fn spawn(&mut self, slot: u32, body: &Body, status: MirrorStatus, tick: u64) {
        let entry = MirroredBody {
            pose: body.pose,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            status,
            ..MirroredBody::default()
        };
        self.replace(slot, entry, tick);
    }

    /// Replaces a slot's whole entry, which no report from before `tick` will then change.
    pub fn replace(&mut self, slot: u32, entry: MirroredBody, tick: u64) {
        let entry = MirroredBody { versions: WriteVersions::all(tick), ..entry };
        self.bodies.set(slot as usize, entry, MirroredBody::default());
        if !self.translations.is_empty() {
            self.translations.remove(&slot);
        }
    }

    pub fn grow_to(&mut self, slot_count: u32) {
        self.bodies.grow_to(slot_count as usize, MirroredBody::default());
    }

    /// Setting the position also thaws a frozen body.
    pub fn set_position(&mut self, slot: u32, position: DVec3, tick: u64) {
        let body = &mut self.bodies[slot as usize];
        body.versions.position = tick as u32;
        body.pose.position = position;
        body.is_frozen = false;
        body.is_stuck = false;
        self.translations.remove(&slot);
    }

    pub fn translate(&mut self, slot: u32, offset: DVec3, tick: u64) {
        self.bodies[slot as usize].pose.position += offset;
        self.translations.entry(slot).or_default().push(Translation { tick, offset });
    }

    pub fn set_rotation(&mut self, slot: u32, rotation: Quat, tick: u64) {
        let body = &mut self.bodies[slot as usize];
        body.versions.rotation = tick as u32;
        body.pose.rotation = rotation;
    }

    pub fn set_velocity(&mut self, slot: u32, axes: Axes, velocity: Vec3, tick: u64) {
        let body = &mut self.bodies[slot as usize];
        for axis in axes.indices() {
            body.versions.velocity[axis] = tick as u32;
            body.velocity[axis] = velocity[axis];
        }
    }

    pub fn set_angular_velocity(&mut self, slot: u32, axes: Axes, angular_velocity: Vec3, tick: u64) {
        let body = &mut self.bodies[slot as usize];
        for axis in axes.indices() {
            body.versions.angular_velocity[axis] = tick as u32;
            body.angular_velocity[axis] = angular_velocity[axis];
        }
    }

    /// Notes whether a body is left out of the reports from `tick` on.
    pub fn set_hidden(&mut self, slot: u32, is_hidden: bool, tick: u64) {
        let status = &mut self.bodies[slot as usize].status;
        *status = match *status {
            MirrorStatus::Gone => MirrorStatus::Gone,
            _ if is_hidden => MirrorStatus::Hidden,
            MirrorStatus::Hidden => MirrorStatus::Awaited(tick),
            unchanged => unchanged,
        };
    }

    pub fn replace_carrier(&mut self, slot: u32, carrier: Option<u32>) {
        self.bodies[slot as usize].carrier = carrier;
    }

    pub fn set_broken(&mut self, slot: u32) {
        self.bodies[slot as usize].is_broken = true;
    }

    pub fn set_gone(&mut self, slot: u32) {
        self.bodies[slot as usize].status = MirrorStatus::Gone;
    }

    /// Drops the translations that the report of `tick` includes. Call it before taking in that tick's bodies.
    pub fn forget_translations_through(&mut self, tick: u64) {
        self.translations.retain(|_, pending| {
            pending.retain(|translation| translation.tick > tick);
            !pending.is_empty()
        });
    }

    /// Takes in one body's report, whose pose has been decoded as `pose`.
    pub fn take_in(&mut self, tick: u64, mut pose: Pose, report: &BodyReport) -> MirrorUpdate {
        // There are usually no translations, and the test then saves hashing every slot.
        if !self.translations.is_empty() {
            let pending = self.translations.get(&report.body).into_iter().flatten();
            pose.position += pending.map(|translation| translation.offset).sum::<DVec3>();
        }
        let body = &mut self.bodies[report.body as usize];
        let has_resumed = matches!(body.status, MirrorStatus::Awaited(from) if from <= tick);
        if has_resumed {
            body.status = MirrorStatus::Current;
        }
        let old_pose = body.pose;
        body.update(tick, pose, report);
        MirrorUpdate { has_resumed, has_moved: body.pose != old_pose }
    }
}
