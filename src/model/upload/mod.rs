//! The packing of the next tick's pending changes for the GPU.
//!
//! The pipeline calls `prepare_tick`, then `feature_counts` and `uploads`, and `close_tick` once the tick's commands
//! are recorded. Only that last call clears the pending changes, so a tick that cannot be recorded loses none.

mod edit_batches;
mod feature_counts;
mod joint_axes;
mod parameters;
mod records;

use std::ops::Range;

pub use edit_batches::EditBatch;
pub use feature_counts::FeatureCounts;
pub use parameters::PreviousParameters;

use super::parts::assembly_moves::AssemblyMoves;
use super::{BodyType, Command, EditQueue, JointRecord, MirrorStatus, Model};
use crate::schema::{
    self, GeometryWrite, JointWrite, JointWriteFlags, PoolRecord, RotationWrite, ShapeWrite, TargetWrite,
};

/// All that is uploaded with one tick.
pub struct Uploads {
    /// The writes to the geometry pool.
    pub geometry: Vec<GeometryWrite>,
    pub shapes: Vec<ShapeWrite>,
    pub pieces: Vec<schema::PieceWrite>,
    pub joints: Vec<JointWrite>,
    pub rotations: Vec<RotationWrite>,
    pub targets: Vec<TargetWrite>,
    pub attachments: Vec<schema::Attachment>,
    pub batches: Vec<EditBatch>,
    /// The slots that gain or lose a body.
    pub reset_slots: Vec<u32>,
    /// How many bodies have edits.
    pub edited_bodies: u32,
    /// How many of the edited bodies are in the tick's report.
    pub reported_bodies: u32,
    /// How many shapes may be far from where they were.
    pub placed_shapes: u32,
}

impl Model {
    /// Packs the pending changes. No batch of edits takes more than `binding_limit` bytes.
    pub fn uploads(&self, binding_limit: u64) -> Uploads {
        let mut pool_writes = self.geometries.pending_writes();
        pool_writes.extend(self.ignore_lists.pending_writes());
        pool_writes.extend(self.breakables.pending_writes());

        let mut edited_bodies = 0;
        let mut reported_bodies = 0;
        for run in self.edit_queue.edits().chunk_by(|edit, next| edit.body == next.body) {
            let slot = run[0].body;
            edited_bodies += 1;
            if self.bodies.get(slot).is_none() || self.mirror.status(slot) != MirrorStatus::Hidden {
                reported_bodies += 1;
            }
        }
        Uploads {
            geometry: pool_writes,
            shapes: self.shape_writes(),
            pieces: self.piece_writes(),
            joints: self.joint_writes(),
            rotations: self.joints.pending_writes().keys().filter_map(|&slot| self.gpu_rotation_axes(slot)).collect(),
            targets: self.target_writes(),
            attachments: self.attachments(),
            batches: edit_batches::pack(&self.edit_queue, &self.assembly_moves, self.cells, binding_limit),
            reset_slots: self.edit_queue.reset_slots().collect(),
            edited_bodies,
            reported_bodies,
            placed_shapes: self.shapes.displaced_count(),
        }
    }

    fn shape_writes(&self) -> Vec<ShapeWrite> {
        let write = |(slot, flags)| ShapeWrite { shape: self.gpu_shape(slot), slot, flags, ..ShapeWrite::default() };
        self.shapes.pending().map(write).collect()
    }

    fn piece_writes(&self) -> Vec<schema::PieceWrite> {
        let mut writes = Vec::new();
        for whole in self.breakables.unsent() {
            for &slot in self.breakables.pieces_of(*whole).iter().chain([whole]) {
                let piece = self.breakables.new_piece(self.breakables.role(slot).expect("the slot has a role"));
                writes.push(schema::PieceWrite { piece, slot, ..Default::default() });
            }
        }
        writes
    }

    fn joint_writes(&self) -> Vec<JointWrite> {
        let write = |(&slot, &flags): (&u32, &JointWriteFlags)| {
            let is_suspect = flags.contains(JointWriteFlags::FRESH) && self.is_suspect(slot);
            JointWrite { slot, flags: flags | JointWriteFlags::SUSPECT.when(is_suspect), ..self.gpu_joint(slot) }
        };
        self.joints.pending_writes().iter().map(write).collect()
    }

    /// Whether a new joint is taken to be overloaded. The GPU would find that out only after a tick in which its load
    /// had fallen freely, and to catch the load takes twice its weight. That matters where a light link joins a much
    /// heavier body to something else, and where a link's joint can break.
    fn is_suspect(&self, slot: u32) -> bool {
        let Some(JointRecord { joint, bodies: (a, b), .. }) = self.joints.get(slot) else { return false };
        let mass_of = |body: u32| {
            let record = &self.bodies[body];
            Some((record.mass.filter(|_| record.body_type == BodyType::Dynamic)?.mass, body))
        };
        let is_link = |body: u32| self.joints.of_body(body).nth(1).is_some();
        let ends = [a.and_then(mass_of), mass_of(*b)];
        let is_lopsided = match ends {
            [Some(a), Some(b)] => {
                let ((light, link), (heavy, _)) = if a.0 < b.0 { (a, b) } else { (b, a) };
                heavy >= f64::from(schema::LOPSIDED_RATIO) * light && is_link(link)
            }
            _ => false,
        };
        let can_break = joint.break_force.or(joint.break_torque).is_some();
        let has_link = || ends.into_iter().flatten().any(|(_, body)| is_link(body));
        joint.row_count() > 0 && (is_lopsided || (can_break && has_link()))
    }

    fn target_writes(&self) -> Vec<TargetWrite> {
        let mut writes = Vec::new();
        for &slot in self.joints.pending_targets() {
            // A full write has the targets in it.
            if !self.joints.pending_writes().contains_key(&slot) {
                writes.push(TargetWrite { targets: self.joints[slot].joint.targets(), slot, ..TargetWrite::default() });
            }
        }
        writes
    }

    /// The kinematic bodies whose target in the next tick is a point of another body, their carrier.
    fn attachments(&self) -> Vec<schema::Attachment> {
        let pending = self.edit_queue.attachments();
        let mut attachments = Vec::new();
        for (&body, target) in pending {
            // All attachments are resolved at once, so a carrier must not be attached to something itself.
            if let Ok(body) = self.bodies.slot_of(body)
                && let Ok(carrier) = self.bodies.slot_of(target.carrier)
                && !pending.contains_key(&target.carrier)
            {
                attachments.push(schema::Attachment { point: target.point, body, carrier, ..Default::default() });
            }
        }
        attachments
    }

    /// Marks all the pending changes as sent, and moves on to the next tick. `params` are the recorded tick's. Returns
    /// that tick's commands if a recording is being made.
    pub fn close_tick(&mut self, params: &schema::Tick) -> Vec<Command> {
        self.previous_parameters = PreviousParameters::of(params);
        self.had_touch_events = self.has_touch_events();
        self.edit_queue = EditQueue::default();
        self.assembly_moves = AssemblyMoves::default();
        self.shapes.mark_sent();
        self.geometries.mark_sent();
        self.joints.mark_sent();
        self.ignore_lists.mark_sent();
        self.fields.mark_sent();
        self.batch.mark_sent();
        self.breakables.mark_sent();
        self.actors.mark_sent();
        self.next_tick += 1;
        self.journal.close_tick()
    }

    /// Whether the GPU's slot holds this shape, rather than nothing or an earlier shape.
    pub fn has_been_sent(&self, shape: u32) -> bool {
        self.bodies[self.shapes[shape].body].is_enabled && !self.shapes.is_fresh(shape)
    }

    /// The writes that give some spans of the GPU's geometry pool the records that this model has there.
    pub fn geometry_writes_over(&self, spans: &[Range<u32>]) -> Vec<GeometryWrite> {
        if spans.is_empty() {
            return Vec::new();
        }
        let spans = merged(spans);
        let mut writes = Vec::new();
        let mut write_overlaps = |first: u32, records: &[PoolRecord]| {
            let end = first + records.len() as u32;
            let first_overlap = spans.partition_point(|span| span.end <= first);
            for span in spans[first_overlap..].iter().take_while(|span| span.start < end) {
                let from = span.start.max(first);
                let to = span.end.min(end);
                writes.extend(GeometryWrite::all(from, &records[(from - first) as usize..(to - first) as usize]));
            }
        };
        self.geometries.visit_records(&mut write_overlaps);
        self.ignore_lists.visit_records(&mut write_overlaps);
        self.breakables.visit_records(&mut write_overlaps);
        writes
    }
}

/// Sorts spans, and joins those that overlap or touch.
fn merged(spans: &[Range<u32>]) -> Vec<Range<u32>> {
    let mut sorted = spans.to_vec();
    sorted.sort_unstable_by_key(|span| span.start);
    let mut merged: Vec<Range<u32>> = Vec::new();
    for span in sorted {
        match merged.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}
