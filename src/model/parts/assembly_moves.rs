//! The pending moves of assemblies. An assembly is a body together with all that is joined to it.
//!
//! The GPU applies each body's edits independently, but a move reads one body and writes others. So moves split a
//! tick's edits into rounds. A round moves some assemblies that share no body, and then applies the edits that were
//! made to those bodies afterwards. One round is enough for any number of assemblies, unless a body is moved twice.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::base::math::{Cells, Pose};

use crate::schema::{AssemblyPart, Edit, EditKind, NONE};

/// One move of one assembly. Bodies and joints are given by slot.
#[derive(Clone, Serialize, Deserialize)]
pub struct AssemblyMove {
    /// The body whose new pose is given.
    pub leader: u32,
    pub pose: Pose,
    /// Whether the bodies arrive at rest.
    pub stops: bool,
    /// The round of the move, counted from 1. Round 0 has the edits that come before any move.
    pub round: u32,
    /// All the assembly's bodies, the leader included.
    pub bodies: BTreeSet<u32>,
    /// The assembly's joints, each with its two bodies.
    pub joints: BTreeMap<u32, [u32; 2]>,
}

/// The moves of the next tick.
#[derive(Clone, Default)]
pub struct AssemblyMoves {
    moves: Vec<AssemblyMove>,
    /// The last round that moves each body, keyed by the body's slot.
    last_rounds: BTreeMap<u32, u32>,
    /// The broken joints that give up their slots in this tick. The GPU then no longer knows them as broken, so the
    /// host has to leave them out of the moves.
    broken_joints: BTreeSet<u32>,
}

/// The moves of one round, and the edits that follow them.
#[derive(Default)]
pub struct Round<'a> {
    pub parts: Vec<AssemblyPart>,
    /// Each run holds edits of one body.
    pub runs: Vec<&'a [Edit]>,
}

impl AssemblyMoves {
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    pub fn note_broken(&mut self, joint: u32) {
        self.broken_joints.insert(joint);
    }

    /// The first round that comes after all the moves of any of these bodies.
    pub fn next_round(&self, bodies: &BTreeSet<u32>) -> u32 {
        let last_round = bodies.iter().filter_map(|body| self.last_rounds.get(body)).max();
        last_round.map_or(1, |last| last + 1)
    }

    pub fn push(&mut self, assembly_move: AssemblyMove) {
        for &body in &assembly_move.bodies {
            self.last_rounds.insert(body, assembly_move.round);
        }
        self.moves.push(assembly_move);
    }

    fn unbroken_joints(&self, assembly_move: &AssemblyMove) -> impl Iterator<Item = (u32, [u32; 2])> {
        let joints = assembly_move.joints.iter().map(|(&joint, &bodies)| (joint, bodies));
        joints.filter(|(joint, _)| !self.broken_joints.contains(joint))
    }

    /// Splits a tick's edits, which must be sorted by body, into rounds, and packs each round's moves for the GPU.
    pub fn rounds<'a>(&self, edits: &'a [Edit], cells: Cells) -> Vec<Round<'a>> {
        let mut rounds = BTreeMap::<u32, Round<'a>>::new();
        for run in edits.chunk_by(|edit, next| edit.body == next.body && round_begun_by(next) == 0) {
            rounds.entry(round_begun_by(&run[0])).or_default().runs.push(run);
        }
        for assembly_move in &self.moves {
            let (cell, offset) = cells.split(assembly_move.pose.position);
            let common = AssemblyPart {
                rotation: assembly_move.pose.rotation.to_array(),
                cell,
                leader: assembly_move.leader,
                offset,
                stops: assembly_move.stops.into(),
                ..AssemblyPart::default()
            };
            let parts = &mut rounds.entry(assembly_move.round).or_default().parts;
            for &body in &assembly_move.bodies {
                parts.push(AssemblyPart { joint: NONE, bodies: [body; 2], ..common });
            }
            for (joint, bodies) in self.unbroken_joints(assembly_move) {
                parts.push(AssemblyPart { joint, bodies, ..common });
            }
        }
        rounds.into_values().collect()
    }

    /// The moves as a snapshot holds them, without the joints that have broken.
    pub fn to_vec(&self) -> Vec<AssemblyMove> {
        let without_broken_joints = |assembly_move: &AssemblyMove| AssemblyMove {
            joints: self.unbroken_joints(assembly_move).collect(),
            ..assembly_move.clone()
        };
        self.moves.iter().map(without_broken_joints).collect()
    }

    /// Checks the moves that a snapshot holds, in a world with so many slots of bodies and of joints.
    pub fn restored(stored: &[AssemblyMove], cells: Cells, body_slots: u32, joint_slots: u32) -> Result<Self> {
        let mut moves = Self::default();
        for assembly_move in stored {
            let AssemblyMove { leader, pose, round, bodies, joints, .. } = assembly_move;
            cells.place("an assembly's position", pose.position)?;
            cells.plane.rotation(pose.rotation)?;
            for &body in bodies {
                check::slot("an assembly's body", body, body_slots)?;
            }
            for &joint in joints.keys() {
                check::slot("an assembly's joint", joint, joint_slots)?;
            }
            for body in joints.values().flatten().chain([leader]) {
                if !bodies.contains(body) {
                    return Err(check::invalid("an assembly's body", body, "one of those that it moves"));
                }
            }
            check::within("an assembly's round", *round, moves.next_round(bodies)..=stored.len() as u32)?;
            moves.push(assembly_move.clone());
        }
        Ok(moves)
    }
}

/// The round that an edit begins for its body, or zero if it begins none. A move marks its place among each body's
/// edits with a wake whose argument is the round.
fn round_begun_by(edit: &Edit) -> u32 {
    if edit.kind() == EditKind::Wake { edit.argument() } else { 0 }
}
