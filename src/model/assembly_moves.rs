//! Moves of a body together with all that is joined to it.
//!
//! The GPU applies each body's edits by themselves, but a move reads one body and writes others. So moves split a
//! tick's edits into rounds. A round moves some assemblies that share no body, and then applies the edits that were made
//! to those bodies afterwards. However many assemblies are moved, one round does unless a body is moved twice.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{BodyType, MirrorStatus, Model, WriteVersion};
use crate::base::check;
use crate::base::error::Result;
use crate::base::math::{Cells, Pose};
use crate::model::JointKind;
use crate::schema::{AssemblyPart, Edit, EditKind, NONE};

/// Bodies and joints are given by slot.
#[derive(Clone, Serialize, Deserialize)]
pub struct AssemblyMove {
    /// The body whose new pose is given.
    leader: u32,
    pose: Pose,
    stops: bool,
    /// Counted from 1. Round 0 has the edits that come before any move.
    round: u32,
    /// The leader is among them.
    bodies: BTreeSet<u32>,
    /// Each with its two bodies.
    joints: BTreeMap<u32, [u32; 2]>,
}

/// The moves of the next tick.
#[derive(Clone, Default)]
pub struct AssemblyMoves {
    moves: Vec<AssemblyMove>,
    /// By body, the last round that moves it.
    last_rounds: BTreeMap<u32, u32>,
    /// The joints that have broken and give up their slots in this tick, so that the GPU no longer knows them as broken.
    broken_joints: BTreeSet<u32>,
}

#[derive(Default)]
pub struct Round<'a> {
    pub parts: Vec<AssemblyPart>,
    /// Each has edits of one body.
    pub runs: Vec<&'a [Edit]>,
}

impl AssemblyMoves {
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    pub fn note_broken(&mut self, joint: u32) {
        self.broken_joints.insert(joint);
    }

    fn push(&mut self, moved: AssemblyMove) {
        self.last_rounds.extend(moved.bodies.iter().map(|&body| (body, moved.round)));
        self.moves.push(moved);
    }

    fn whole_joints<'a>(&'a self, moved: &'a AssemblyMove) -> impl Iterator<Item = (u32, [u32; 2])> + 'a {
        let joints = moved.joints.iter().map(|(&joint, &bodies)| (joint, bodies));
        joints.filter(|(joint, _)| !self.broken_joints.contains(joint))
    }

    /// The edits are sorted by body.
    pub fn rounds<'a>(&self, edits: &'a [Edit], cells: Cells) -> Vec<Round<'a>> {
        let mut rounds = BTreeMap::<u32, Round<'a>>::new();
        for run in edits.chunk_by(|a, b| a.body == b.body && round_begun_by(b) == 0) {
            rounds.entry(round_begun_by(&run[0])).or_default().runs.push(run);
        }
        for moved in &self.moves {
            let (cell, offset) = cells.split(moved.pose.position);
            let part = |(joint, bodies)| AssemblyPart {
                rotation: moved.pose.rotation.to_array(),
                cell,
                leader: moved.leader,
                offset,
                stops: moved.stops.into(),
                bodies,
                joint,
                ..AssemblyPart::default()
            };
            let bodies = moved.bodies.iter().map(|&body| (NONE, [body; 2]));
            rounds.entry(moved.round).or_default().parts.extend(bodies.chain(self.whole_joints(moved)).map(part));
        }
        rounds.into_values().collect()
    }

    pub fn stored(&self) -> Vec<AssemblyMove> {
        let stored =
            |moved: &AssemblyMove| AssemblyMove { joints: self.whole_joints(moved).collect(), ..moved.clone() };
        self.moves.iter().map(stored).collect()
    }

    pub fn restored(stored: &[AssemblyMove], model: &Model) -> Result<Self> {
        let mut moves = Self::default();
        for moved in stored {
            model.cells.place("an assembly's position", moved.pose.position)?;
            model.cells.plane.rotation(moved.pose.rotation)?;
            for &body in &moved.bodies {
                check::slot("an assembly's body", body, model.bodies.slot_count())?;
            }
            for &joint in moved.joints.keys() {
                check::slot("an assembly's joint", joint, model.joints.arena.slot_count())?;
            }
            let mut named = moved.joints.values().flatten().chain([&moved.leader]);
            if let Some(stray) = named.find(|body| !moved.bodies.contains(body)) {
                return Err(crate::base::check::invalid("an assembly's body", stray, "one of those that it moves"));
            }
            crate::base::check::within(
                "an assembly's round",
                moved.round,
                moves.next_round(&moved.bodies)..=stored.len() as u32,
            )?;
            moves.push(moved.clone());
        }
        Ok(moves)
    }

    /// The first round after all that move any of these bodies.
    fn next_round(&self, bodies: &BTreeSet<u32>) -> u32 {
        bodies.iter().filter_map(|body| self.last_rounds.get(body)).max().map_or(1, |last| last + 1)
    }
}

/// Zero for an edit that begins none.
fn round_begun_by(edit: &Edit) -> u32 {
    if edit.kind() == EditKind::Wake { edit.argument() } else { 0 }
}

impl Model {
    /// The pose has been checked.
    pub fn move_assembly(&mut self, leader: u32, pose: Pose, stops: bool) {
        // What goes to the GPU includes the joints that are known to have broken. When the host hears of a break
        // depends on the ticks in flight, and no result may.
        let (bodies, joints) = self.assembly_of(leader, |_| true);
        let round = self.changes.assembly_moves.next_round(&bodies);
        for &body in &bodies {
            self.edit(body, EditKind::Wake, round, Vec4::ZERO, DVec3::ZERO);
            self.note_teleport(body);
        }
        self.changes.assembly_moves.push(AssemblyMove { leader, pose, stops, round, bodies, joints });
        self.mirror_assembly_move(leader, pose, stops);
    }

    /// The bodies that joints lead to from `leader`, and those joints. Only the joints that `is_followed` count.
    fn assembly_of(&self, leader: u32, is_followed: impl Fn(u32) -> bool) -> (BTreeSet<u32>, BTreeMap<u32, [u32; 2]>) {
        let (mut bodies, mut joints) = (BTreeSet::from([leader]), BTreeMap::new());
        let mut unvisited = vec![leader];
        while let Some(body) = unvisited.pop() {
            for joint in self.joints.of_body(body) {
                let record = &self.joints.arena[joint];
                let (Some(a), b) = record.bodies else { continue };
                let other = if a == body { b } else { a };
                let is_link = !matches!(record.joint.kind, JointKind::Gear | JointKind::Pulley) && is_followed(joint);
                if is_link && self.bodies[other].body_type == BodyType::Dynamic {
                    joints.insert(joint, [a, b]);
                    if bodies.insert(other) {
                        unvisited.push(other);
                    }
                }
            }
        }
        (bodies, joints)
    }

    /// Moves the assembly as the mirror has it, so that getters show the move at once, as they do any setter's.
    fn mirror_assembly_move(&mut self, leader: u32, pose: Pose, stops: bool) {
        let tick = self.next_tick;
        let from = self.mirror.bodies[leader as usize].pose;
        let turn = (pose.rotation * from.rotation.inverse()).normalize();
        // Without the leader's old pose, the others' new ones have to wait for the tick's report.
        let is_known = self.mirror_status_of(leader) == MirrorStatus::Current;
        let (bodies, _) = self.assembly_of(leader, |joint| is_known && self.is_joint_whole(joint));
        for slot in bodies {
            let old = self.mirror.bodies[slot as usize].pose;
            self.mirror.place(slot, pose.position + turn.as_dquat() * (old.position - from.position), tick);
            let body = &mut self.mirror.bodies[slot as usize];
            body.pose.rotation = if slot == leader { pose.rotation } else { (turn * old.rotation).normalize() };
            body.velocity = if stops { Vec3::ZERO } else { turn * body.velocity };
            body.angular_velocity = if stops { Vec3::ZERO } else { turn * body.angular_velocity };
            body.stamp(WriteVersion::Rotation, tick);
            for axis in 0..3 {
                body.stamp(WriteVersion::Velocity(axis), tick);
                body.stamp(WriteVersion::AngularVelocity(axis), tick);
            }
        }
    }
}
