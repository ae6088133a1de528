//! Keeps the tree of fat boxes up to date. Every tick refits it over what has moved, after a sort if that would pay.

mod sorter;

pub use sorter::Sorter;

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::parallel::Sort;
use crate::schema::{Counter, column};

const LEAVES: Kernel = Kernel::new("tree/leaves");
const KEYS: Kernel = Kernel::new("tree/keys");
const RELINK: Kernel = Kernel::new("tree/relink");
const REFIT: Kernel = Kernel::new("tree/refit");

/// The bytes in each word of a leaf's key, from the least significant word. The first two words are the leaf's place on
/// the Hilbert curve. The third is its world, which only a batch needs. Each count is even, so that the sort leaves its
/// result in the buffers that it started in.
const KEY_WORD_BYTES: [u32; 3] = [4, 4, 2];
const PLACE_WORDS: usize = 2;

/// One dispatch of the refit fits this many heights of the tree.
const HEIGHTS_PER_REFIT: u32 = 2;
/// However few leaves moved in the last finished tick, a refit is sized for one in this many.
const MIN_REFITTED_SHARE: u32 = 1024;
/// A run of leaves can begin and end part of the way through a node.
const PARTIAL_NODES: u32 = 2;

pub fn kernels() -> Vec<Kernel> {
    vec![LEAVES, KEYS, RELINK, REFIT]
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(LEAVES, Counter::MovedShapes.indirect());
    if let Some(sort) = &inputs.sort {
        record_sort(recorder, inputs, sort);
    }
    record_refit(recorder, inputs, estimate);
}

/// Sorts the leaves from `first_sorted` on. The sort is stable, so it can take a long key one word at a time.
fn record_sort(recorder: &mut Recorder<'_>, inputs: &TickInputs, sort: &Sort) {
    let leaves = Size::Items(inputs.params.leaf_count - inputs.params.first_sorted);
    let columns = recorder.columns;
    let data = [columns.buffer(column::SORT_KEYS, false), columns.buffer(column::SORT_VALUES, false)];
    let spare = [columns.buffer(column::SPARE_KEYS, false), columns.buffer(column::SPARE_VALUES, false)];
    let words = if inputs.feature_counts.is_batch { KEY_WORD_BYTES.len() } else { PLACE_WORDS };
    for (word, &bytes) in KEY_WORD_BYTES[..words].iter().enumerate() {
        recorder.run_at(KEYS, leaves, word as u32);
        sort.record_bytes(recorder, bytes, data, spare);
    }
    recorder.run(RELINK, leaves);
}

/// Refits the nodes over the leaves from the first that has changed, from the bottom of the tree up.
fn record_refit(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let params = &inputs.params;
    let first_changed = estimate.counters[Counter::LowestLeaf].min(params.first_refitted);
    let leaves = params.leaf_count.saturating_sub(first_changed).max(params.leaf_count / MIN_REFITTED_SHARE);
    for height in (0..params.tree_height).step_by(HEIGHTS_PER_REFIT as usize) {
        // There is an invocation for each node of the upper height, and a node of height h covers 4^h leaves.
        let nodes = leaves >> (2 * (height + HEIGHTS_PER_REFIT));
        recorder.run_at(REFIT, Size::Items(nodes + PARTIAL_NODES), height);
    }
}
