//! Splits a tick's edits into batches, which are uploaded and applied separately. They are not batches of worlds.
//!
//! One invocation applies a run of one body's edits, so both the length of a run and the size of a batch are bounded.
//! Batches run one after another, which lets a long run go on in the next batch.

use crate::base::math::Cells;
use crate::model::EditQueue;
use crate::model::parts::assembly_moves::AssemblyMoves;
use crate::schema::{self, Dynamics, Edit, EditKind};

/// The most edits of one body in one batch.
const MAX_RUN: usize = 512;
/// A batch is full once it has this many edits, or fewer if the device's bindings are small.
const FULL_BATCH: usize = 1 << 18;

/// Edits that are sorted by body. A body's edits are in the order in which they were made.
#[derive(Default)]
pub struct EditBatch {
    /// The assemblies that are moved just before these edits.
    pub assembly_parts: Vec<schema::AssemblyPart>,
    pub edits: Vec<Edit>,
    /// The records that this batch's edits of dynamics refer to.
    pub dynamics: Vec<Dynamics>,
}

impl EditBatch {
    /// Appends an edit. If it refers to one of `queued_dynamics`, the batch gets its own copy of that record.
    fn push(&mut self, mut edit: Edit, queued_dynamics: &[Dynamics]) {
        if edit.kind() == EditKind::Dynamics {
            let record = &queued_dynamics[edit.argument() as usize];
            if self.dynamics.last() != Some(record) {
                self.dynamics.push(*record);
            }
            edit.kind = Edit::pack(EditKind::Dynamics, self.dynamics.len() as u32 - 1);
        }
        self.edits.push(edit);
    }
}

/// Packs the edits that come before any move of an assembly, and then those that come after each round of moves.
pub fn pack(queue: &EditQueue, moves: &AssemblyMoves, cells: Cells, binding_limit: u64) -> Vec<EditBatch> {
    // At worst every edit has its own `Dynamics`, and a batch that is nearly full takes one more whole run.
    let full = (binding_limit as usize / size_of::<Dynamics>()).saturating_sub(MAX_RUN).clamp(1, FULL_BATCH);
    if moves.is_empty() {
        let runs = queue.edits().chunk_by(|edit, next| edit.body == next.body);
        return pack_runs(runs, queue.dynamics(), full);
    }
    let mut batches = Vec::new();
    for round in moves.rounds(queue.edits(), cells) {
        let mut of_round = pack_runs(round.runs.into_iter(), queue.dynamics(), full);
        if let Some(first) = of_round.first_mut() {
            first.assembly_parts = round.parts;
        }
        batches.extend(of_round);
    }
    batches
}

/// Each run holds one body's edits. A batch takes no more once it has `full` edits.
fn pack_runs<'a>(runs: impl Iterator<Item = &'a [Edit]>, dynamics: &[Dynamics], full: usize) -> Vec<EditBatch> {
    let mut batches: Vec<EditBatch> = Vec::new();
    // All the batches before this one are full.
    let mut first_open = 0;
    for run in runs {
        let mut index = first_open;
        for piece in run.chunks(MAX_RUN) {
            while batches.get(index).is_some_and(|batch| batch.edits.len() >= full) {
                if index == first_open {
                    first_open += 1;
                }
                index += 1;
            }
            if index == batches.len() {
                batches.push(EditBatch::default());
            }
            for &edit in piece {
                batches[index].push(edit, dynamics);
            }
            index += 1;
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_bounded_and_keep_each_bodys_order() {
        let mut edits = Vec::new();
        for body in 0..4000 {
            let length = if body % 100 == 0 { 1300 } else { 90 };
            edits.extend((0..length).map(|number| Edit { body, vector: [number as f32; 4], ..Edit::default() }));
        }
        let batches = pack_runs(edits.chunk_by(|a, b| a.body == b.body), &[], FULL_BATCH);

        for batch in &batches {
            assert!(batch.edits.len() < FULL_BATCH + MAX_RUN && batch.edits.is_sorted_by_key(|edit| edit.body));
            assert!(batch.edits.chunk_by(|a, b| a.body == b.body).all(|run| run.len() <= MAX_RUN));
        }
        let mut applied: Vec<_> = batches.into_iter().flat_map(|batch| batch.edits).collect();
        applied.sort_by_key(|edit| edit.body);
        assert!(applied == edits);
    }
}
