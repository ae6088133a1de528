//! Adding, changing and removing joints. The host knows them all, so it colours them too.
//!
//! A joint that breaks is treated as a body that is killed is: see `lifecycle`.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::joint_definition::Frames;
use super::{BodyType, MOST_IN_FLIGHT, Model};
use crate::base::arena::{Arena, StoredArena};
use crate::base::check;
use crate::base::copy_on_write::Shared;
use crate::base::error::Result;
use crate::base::id::JointId;
use crate::base::math::Pose;
use crate::model::event::JointInfo;
use crate::model::{Joint, JointKind};
use crate::schema::{
    self, Anchor, EditKind, GEAR_BUCKETS, JOINT_BUCKETS, JointFlags, JointReport, JointWrite, JointWriteFlags, NONE,
    TargetWrite,
};

#[derive(Clone)]
pub struct JointRecord {
    pub joint: Joint,
    /// The slots of a, unless that is the world, and b.
    pub bodies: (Option<u32>, u32),
    /// All that it acts on, which for a gear is up to four.
    pub members: Vec<u32>,
    /// Those that were dynamic when it took its colour.
    pub(super) claimed: Vec<u32>,
    pub(super) lane: u32,
    /// The first tick whose report is of this joint and was asked for.
    pub(super) reported_from: u64,
    /// The last report, with its tick.
    pub report: (u64, JointReport),
    /// Whether the host has heard that it broke.
    pub is_broken: bool,
}

#[derive(Clone)]
pub struct Joints {
    pub arena: Arena<JointId, JointRecord>,
    /// By body, its joints.
    attached: Shared<BTreeSet<(u32, u32)>>,
    /// Those of them that are gears.
    gears: Shared<BTreeSet<(u32, u32)>>,
    /// By body, a bit for each colour that its joints have.
    colors: Shared<HashMap<u32, u32>>,
    pub lanes: [u32; JOINT_BUCKETS as usize],
    pub with_extras: u32,
    pub mirrored: u32,
    /// The tick in which each broken joint gives up its slot.
    pub burials: VecDeque<(u64, JointId)>,
    /// For the next tick: by slot, the flags of a whole write; and the slots whose targets alone go up.
    pub written: BTreeMap<u32, JointWriteFlags>,
    pub stirred: BTreeSet<u32>,
}

/// A joint as a snapshot has it, but for its state on the GPU.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredJoint {
    joint: Joint,
    color: Option<u32>,
    reported_from: u64,
    report: (u64, JointReport),
    is_broken: bool,
}

impl JointRecord {
    fn new(joint: Joint, bodies: (Option<u32>, u32), reported_from: u64) -> Self {
        let report =
            (0, JointReport { coordinates: glam::Vec3::X * joint.first_coordinate(), ..JointReport::default() });
        Self {
            joint,
            bodies,
            members: Vec::new(),
            claimed: Vec::new(),
            lane: 0,
            reported_from,
            report,
            is_broken: false,
        }
    }

    pub fn stored(&self) -> StoredJoint {
        let Self { joint, reported_from, report, is_broken, .. } = *self;
        let color = Some(self.lane % GEAR_BUCKETS).filter(|&color| color < schema::UNCOLORED);
        StoredJoint { joint, color, reported_from, report, is_broken }
    }
}

impl Joints {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self {
            arena: Arena::with_worlds(tag, worlds),
            attached: Shared::default(),
            gears: Shared::default(),
            colors: Shared::default(),
            lanes: [0; JOINT_BUCKETS as usize],
            with_extras: 0,
            mirrored: 0,
            burials: VecDeque::new(),
            written: BTreeMap::new(),
            stirred: BTreeSet::new(),
        }
    }

    pub fn of_body(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        self.attached.range((body, 0)..=(body, NONE)).map(|&(_, joint)| joint)
    }

    /// The gears that couple a joint.
    fn gears_of(&self, slot: u32) -> Vec<u32> {
        let (id, body) = (self.arena.id_at(slot), self.arena[slot].bodies.1);
        let gears = self.gears.range((body, 0)..=(body, NONE)).map(|&(_, gear)| gear);
        gears.filter(|&gear| self.arena[gear].joint.partners.is_some_and(|partners| partners.contains(&id))).collect()
    }

    fn count(&mut self, joint: &Joint, by: i32) {
        self.with_extras = self.with_extras.wrapping_add_signed(by * i32::from(!joint.is_plain()));
        self.mirrored = self.mirrored.wrapping_add_signed(by * i32::from(joint.is_mirrored));
    }

    fn give_up_color(&mut self, slot: u32) {
        let record = &mut self.arena[slot];
        self.lanes[record.lane as usize] -= 1;
        for body in record.claimed.drain(..) {
            self.colors.entry(body).and_modify(|colors| *colors &= !(1 << (record.lane % GEAR_BUCKETS)));
        }
    }

    /// Wakes whatever hangs from a body that is in no island itself.
    pub(super) fn stir(&mut self, body: u32) {
        self.stirred.extend(self.attached.range((body, 0)..=(body, NONE)).map(|&(_, joint)| joint));
    }

    pub(super) fn mark_sent(&mut self) {
        self.written.clear();
        self.stirred.clear();
    }
}

impl Model {
    /// Returns the slots of its bodies.
    pub fn check_joint(&self, joint: &Joint) -> Result<(Option<u32>, u32)> {
        joint.check(self.cells)?;
        let partner = |id| {
            let record = &self.joints.arena[self.joints.arena.slot_of(id)?];
            match record.joint.kind {
                JointKind::Revolute | JointKind::Prismatic => Ok(record.bodies.1),
                kind => Err(check::invalid("a gear's joint", kind, "revolute or prismatic")),
            }
        };
        let (a, b) = match (joint.bodies, joint.partners) {
            (Some((a, b)), None) if joint.kind != JointKind::Gear => {
                (a.map(|a| self.bodies.slot_of(a)).transpose()?, self.bodies.slot_of(b)?)
            }
            (None, Some([first, second])) if joint.kind == JointKind::Gear => (Some(partner(first)?), partner(second)?),
            _ => {
                return Err(check::invalid("kind", joint.kind, "a gear of two joints, or another kind between bodies"));
            }
        };
        if let Some(world) = a.map(|a| self.world_of(a)).filter(|&world| world != self.world_of(b)) {
            return Err(check::invalid(
                "the world of body b",
                self.world_of(b),
                format!("that of body a, {world}: no joint crosses worlds"),
            ));
        }
        if a == Some(b) {
            return Err(check::invalid(
                "body b",
                self.bodies.id_at(b),
                "another than a: a body cannot be joined to itself",
            ));
        }
        Ok((a, b))
    }

    /// Finds all that a joint acts on, once its record has its bodies.
    fn attach_joint(&mut self, slot: u32) {
        let JointRecord { joint, bodies, .. } = self.joints.arena[slot];
        let of_partners =
            joint.partners.into_iter().flatten().flat_map(|id| self.joints.arena[id.index()].members.clone());
        let members = BTreeSet::from_iter(of_partners.chain(bodies.0).chain([bodies.1]));
        self.joints.attached.extend(members.iter().map(|&body| (body, slot)));
        if joint.kind == JointKind::Gear {
            self.joints.gears.extend(members.iter().map(|&body| (body, slot)));
        }
        self.joints.arena[slot].members = members.into_iter().collect();
        self.joints.count(&joint, 1);
    }

    pub fn restore_joints(&mut self, stored: &StoredArena<StoredJoint>) -> Result<()> {
        self.joints.arena.restore(stored, |&StoredJoint { joint, reported_from, report, is_broken, .. }| {
            Ok(JointRecord { reported_from, report, is_broken, ..JointRecord::new(joint, (None, 0), 0) })
        })?;
        let (gears, others): (Vec<_>, Vec<_>) =
            stored.iter().partition(|(_, stored)| stored.joint.kind == JointKind::Gear);
        for (slot, StoredJoint { joint, color, .. }) in others.into_iter().chain(gears) {
            self.joints.arena[slot].bodies = self.check_joint(joint)?;
            self.attach_joint(slot);
            self.claim_color(slot, color.unwrap_or(NONE).min(schema::UNCOLORED));
            self.keep_apart(slot, !joint.collides, false);
        }
        Ok(())
    }

    pub fn add_joint(&mut self, joint: Joint, bodies: (Option<u32>, u32)) -> JointId {
        let id = self.joints.arena.insert_in(self.world_of(bodies.1), JointRecord::new(joint, bodies, self.next_tick));
        let slot = id.index();
        self.attach_joint(slot);
        self.joints.written.insert(slot, JointWriteFlags::FRESH);
        self.take_color(slot);
        self.send_anchors(slot);
        self.keep_apart(slot, !joint.collides, true);
        id
    }

    /// The lowest that is free on all its dynamic bodies.
    fn take_color(&mut self, slot: u32) {
        let members = self.joints.arena[slot].members.iter();
        let taken = members.filter_map(|body| self.joints.colors.get(body)).fold(0, |all, own| all | own);
        self.claim_color(slot, taken.trailing_ones());
    }

    fn claim_color(&mut self, slot: u32, color: u32) {
        let Joints { arena, colors, lanes, written, .. } = &mut self.joints;
        let record = &mut arena[slot];
        let dynamic = record.members.iter().copied().filter(|&body| self.bodies[body].body_type == BodyType::Dynamic);
        record.claimed = dynamic.filter(|_| color < schema::COLOR_COUNT).collect();
        record.claimed.iter().for_each(|&body| *colors.entry(body).or_default() |= 1 << color);
        record.lane = color + u32::from(record.joint.kind == JointKind::Gear) * GEAR_BUCKETS;
        lanes[record.lane as usize] += 1;
        written.entry(slot).or_default();
    }

    /// For a body whose type has changed.
    pub(super) fn recolor_joints_of(&mut self, body: u32) {
        let slots: Vec<_> = self.joints.of_body(body).collect();
        slots.iter().for_each(|&slot| self.joints.give_up_color(slot));
        slots.into_iter().for_each(|slot| self.take_color(slot));
    }

    /// A frame in the world is turned into a body's own on the GPU, among that body's edits.
    fn send_anchors(&mut self, slot: u32) {
        let JointRecord { joint, bodies: (a, b), .. } = self.joints.arena[slot];
        let mut flags = JointWriteFlags::empty();
        for (side, (body, pose)) in (0..).zip([a, Some(b)].into_iter().zip(joint.frames.poses())) {
            match body.filter(|_| joint.kind != JointKind::Gear && matches!(joint.frames, Frames::World { .. })) {
                Some(body) => self.queue(body, EditKind::Anchor, 2 * slot + side, pose.rotation.into(), pose.position),
                None if side == 0 => flags |= JointWriteFlags::ANCHORED_A,
                None => flags |= JointWriteFlags::ANCHORED_B,
            }
        }
        *self.joints.written.entry(slot).or_default() |= flags;
    }

    /// Takes back the anchors that a joint has asked for in this tick.
    fn withdraw_anchors(&mut self, slot: u32) {
        if self.joints.written.contains_key(&slot) {
            self.changes.withdrawn_anchors.insert(slot, self.changes.edits.len());
        }
    }

    fn keep_apart(&mut self, slot: u32, is_apart: bool, pairs_afresh: bool) {
        if let (Some(a), b) = self.joints.arena[slot].bodies {
            self.set_ignored_for(slot, [a, b], is_apart, pairs_afresh);
        }
    }

    pub fn replace_joint(&mut self, slot: u32, joint: Joint) -> Result<()> {
        joint.check(self.cells)?;
        let old = self.joints.arena[slot].joint;
        if (joint.kind, joint.bodies, joint.partners) != (old.kind, old.bodies, old.partners) {
            return Err(check::invalid(
                "the definition",
                joint.kind,
                "of the same kind and bodies: add a new joint instead",
            ));
        }
        self.joints.arena[slot].joint = joint;
        let id = self.joints.arena.id_at(slot);
        self.note(|| match joint == old.target(joint.target) {
            true => super::Command::SetTarget(id, joint.target),
            false => super::Command::SetJoint(id, Box::new(joint)),
        });
        let Joint { target, target_rotation, steering_angle, .. } = joint;
        if joint == (Joint { target, target_rotation, steering_angle, ..old }) {
            self.joints.stirred.extend((joint != old).then_some(slot));
            return Ok(());
        }
        if joint.frames != old.frames {
            self.withdraw_anchors(slot);
            self.send_anchors(slot);
        }
        if joint.is_mirrored && !old.is_mirrored {
            self.joints.arena[slot].reported_from = self.next_tick;
        }
        self.joints.count(&old, -1);
        self.joints.count(&joint, 1);
        *self.joints.written.entry(slot).or_default() |= JointWriteFlags::ANCHORED_A.when(joint.target_point.is_some());
        self.keep_apart(slot, !joint.collides, true);
        Ok(())
    }

    /// With the gears that couple it. If it is known to have broken, its bodies already collide.
    pub fn remove_joint(&mut self, slot: u32, is_known_broken: bool) {
        for gear in self.joints.gears_of(slot) {
            self.remove_joint(gear, false);
        }
        self.event_queue.joints.bury(slot, self.next_tick, self.joint_info(slot));
        self.keep_apart(slot, false, !is_known_broken);
        self.withdraw_anchors(slot);
        if is_known_broken {
            self.changes.assembly_moves.note_broken(slot);
        }
        self.joints.give_up_color(slot);
        let record = self.joints.arena.remove(slot);
        record.members.iter().for_each(|&body| _ = self.joints.attached.remove(&(body, slot)));
        if record.joint.kind == JointKind::Gear {
            for &body in &record.members {
                self.joints.gears.remove(&(body, slot));
            }
        }
        self.joints.count(&record.joint, -1);
        self.joints.written.insert(slot, JointWriteFlags::FRESH);
    }

    pub(super) fn remove_joints_of(&mut self, body: u32) {
        while let Some(slot) = { self.joints.of_body(body).next() } {
            self.remove_joint(slot, false);
        }
        if self.joints.colors.contains_key(&body) {
            self.joints.colors.remove(&body);
        }
    }

    pub(super) fn resend_joints(&mut self) {
        for slot in self.joints.arena.slots() {
            self.joints.arena[slot].reported_from = self.next_tick;
            self.joints.written.entry(slot).or_default();
        }
    }

    pub fn joint_info(&self, slot: u32) -> JointInfo {
        JointInfo {
            id: self.joints.arena.id_at(slot),
            world: self.world_of(slot),
            user_data: self.joints.arena[slot].joint.user_data,
        }
    }

    /// False once the host has heard that it broke, or that the GPU removed something that it needs.
    pub fn is_joint_whole(&self, slot: u32) -> bool {
        let record = &self.joints.arena[slot];
        !record.is_broken
            && record.members.iter().all(|&body| self.mirror_status_of(body) != super::MirrorStatus::Gone)
            && record.joint.partners.into_iter().flatten().all(|partner| self.is_joint_whole(partner.index()))
    }

    /// Whether its report is neither missing nor left over from before its mirror was switched off.
    pub fn is_joint_mirrored(&self, slot: u32) -> bool {
        let record = &self.joints.arena[slot];
        self.config.mirror
            && record.joint.is_mirrored
            && (record.report.0 == 0 || record.report.0 >= record.reported_from)
    }

    /// Returns those that broke, in order.
    pub(super) fn take_in_joints(&mut self, tick: u64, reports: &[JointReport]) -> Vec<JointInfo> {
        let mut broken = Vec::new();
        for report in reports {
            let (slot, has_broken) = (report.joint, report.flags.contains(JointFlags::BROKEN));
            let gone = self.event_queue.joints.find(slot, tick);
            broken.extend(has_broken.then(|| gone.unwrap_or_else(|| self.joint_info(slot))));
            if gone.is_none() {
                let record = &mut self.joints.arena[slot];
                (record.report, record.is_broken) = ((tick, *report), has_broken);
            }
        }
        broken.sort_unstable_by_key(|joint| joint.id);
        self.joints.burials.extend(broken.iter().map(|joint| (tick + u64::from(MOST_IN_FLIGHT), joint.id)));
        broken
    }

    pub(super) fn bury_broken_joints(&mut self) {
        while let Some((_, id)) = self.joints.burials.pop_front_if(|&mut (tick, _)| tick <= self.next_tick) {
            if let Ok(slot) = self.joints.arena.slot_of(id) {
                self.remove_joint(slot, true);
            }
        }
    }

    pub(super) fn joint_writes(&self) -> (Vec<JointWrite>, Vec<TargetWrite>) {
        let Joints { arena, written, stirred, .. } = &self.joints;
        let targets = stirred.iter().filter(|slot| !written.contains_key(slot));
        let target_write = |&slot| TargetWrite { targets: arena[slot].joint.targets(), slot, ..TargetWrite::default() };
        let write = |(&slot, &flags)| JointWrite {
            slot,
            flags,
            ..arena.get(slot).map(|record| self.joint_write(record)).unwrap_or_default()
        };
        (written.iter().map(write).collect(), targets.map(target_write).collect())
    }

    pub fn joint_write(&self, JointRecord { joint, bodies: (a, b), lane, .. }: &JointRecord) -> JointWrite {
        let [in_a, in_b] = joint.frames.poses();
        let anchor = |pose: Pose, is_world: bool| {
            let (cell, point) =
                if is_world { self.cells.split(pose.position) } else { (glam::IVec3::ZERO, pose.position.as_vec3()) };
            Anchor { point, cell, rotation: pose.rotation.to_array(), ..Anchor::default() }
        };
        let in_a = Pose::new(joint.target_point.unwrap_or(in_a.position), in_a.rotation);
        JointWrite {
            joint: schema::Joint {
                body_a: a.unwrap_or(NONE),
                body_b: *b,
                bucket: *lane,
                partners: joint.partners.map_or([0; 2], |partners| partners.map(JointId::index)),
                is_reported: u32::from(joint.is_mirrored && self.config.mirror),
                ..joint.on_gpu(self.cells)
            },
            joint_axes: joint.joint_axes(),
            anchors: [anchor(in_a, a.is_none()), anchor(in_b, false)],
            targets: joint.targets(),
            ..JointWrite::default()
        }
    }
}
