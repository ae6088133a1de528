//! Keeps the tree of fat boxes up to date. Every tick refits it over what has moved, after a sort if that would pay.

mod sorter;

pub use sorter::Sorter;

use super::{SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::parallel::Sort;
use crate::schema::{GROUP_SIZE, HEIGHTS_PER_REFIT, column, switch, turns};

const LEAVES: Kernel = Kernel::new("tree/leaves");
const KEYS: Kernel = Kernel::new("tree/keys");
const RELINK: Kernel = Kernel::new("tree/relink");
const REFIT: Kernel = Kernel::new("tree/refit");
const REFIT_IN_TURN: Kernel = REFIT.switched(switch::IN_TURN, true);

/// The bytes in each word of a leaf's key, from the least significant word. The first two words are the leaf's place on
/// the Hilbert curve. The third is its world, which only a batch needs. Each count is even, so that the sort leaves its
/// result in the buffers that it started in.
const KEY_WORD_BYTES: [u32; 3] = [4, 4, 2];
const PLACE_WORDS: usize = 2;

/// A run of leaves can begin and end part of the way through a node.
const PARTIAL_NODES: u32 = 2;

pub fn kernels() -> Vec<Kernel> {
    vec![LEAVES, KEYS, RELINK, REFIT, REFIT_IN_TURN]
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(LEAVES, estimate.moved_shapes(recorder));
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
        sort.record_bytes(recorder, bytes, data, spare, None);
    }
    recorder.run(RELINK, leaves);
}

/// Refits the nodes over the leaves that have changed, from the bottom of the tree up.
fn record_refit(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let params = &inputs.params;
    let forced_leaves = params.leaf_count.saturating_sub(params.first_refitted);
    let moved_leaves = estimate.moved_shapes(recorder).items();
    let levels = params.tree_height / HEIGHTS_PER_REFIT;
    for level in 0..levels {
        // There is an invocation for each node of the level's upper height, and a node of height h covers 4^h leaves.
        let nodes_over = |leaves: u32| (leaves >> (2 * HEIGHTS_PER_REFIT * (level + 1))) + PARTIAL_NODES;
        let all_nodes = nodes_over(params.leaf_count);
        if all_nodes <= GROUP_SIZE {
            recorder.run_at(REFIT_IN_TURN, Size::Groups(1), turns(level, levels - 1));
            return;
        }
        let nodes = nodes_over(forced_leaves) + moved_leaves.min(all_nodes);
        recorder.run_at(REFIT, Size::Items(nodes), turns(level, level));
    }
}
