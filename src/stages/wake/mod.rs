//! Wakes whole islands within the tick: once for what the edits and fields disturb, and once for what new contacts do.
//!
//! The dispatches are empty unless something has to wake. A world with much at rest then finds the island's items in
//! the rest index, which `shaders/wake/candidates.wgsl` describes. Any other goes over all its slots.

mod indexer;

pub use indexer::Indexer;

use super::control::{self, update_dispatch_sizes};
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Column, Kernel, Launch, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Counter, Pair, Phase, column, switch};

const TOUCH: Kernel = Kernel::new("wake/touch");
const BODIES: Kernel = Kernel::new("wake/bodies");
const SHAPES: Kernel = Kernel::new("wake/shapes");
const PAIRS: Kernel = Kernel::new("wake/pairs");
const PUT_BACK: Kernel = Kernel::new("wake/put_back").joined("common/for_counted");
const JOINTS: Kernel = Kernel::new("wake/joints");
const DONE: Kernel = Kernel::new("wake/done");
const LOOK_UP: Kernel = Kernel::new("wake/look_up");
const SET_ASIDE: Kernel = Kernel::new("wake/set_aside");
const PUT_ALL_BACK: Kernel = PUT_BACK.joined("common/for_each");
const RECOUNT: Kernel = Kernel::new("wake/recount");
const INDEX_ITEMS: Kernel = Kernel::new("wake/index_items");
const INDEX_SPANS: Kernel = Kernel::new("wake/index_spans");
const FOR_THE_INDEX: [Kernel; 6] = [LOOK_UP, SET_ASIDE, PUT_ALL_BACK, RECOUNT, INDEX_ITEMS, INDEX_SPANS];

/// The look-up of keys has an invocation for this many body slots.
const BODIES_PER_LOOK_UP: u32 = 256;

/// The active lists that woken shapes and pairs are appended to.
struct ActiveLists {
    shapes: Column<u32>,
    shape_count: Counter,
    pairs: Column<Pair>,
    pair_count: Counter,
    /// The other half of the pairs' double buffer. It is idle, so the pairs that stay dormant are set aside there.
    idle_pairs: Column<Pair>,
}

/// The lists that a tick begins with, which the broad phase has yet to filter.
const BEFORE_BROAD_PHASE: ActiveLists = ActiveLists {
    shapes: column::LISTED_SHAPES,
    shape_count: Counter::ListedShapes,
    pairs: column::PAIRS,
    pair_count: Counter::Pairs,
    idle_pairs: column::KEPT_PAIRS,
};

/// The lists that the broad phase has filtered those into.
const AFTER_BROAD_PHASE: ActiveLists = ActiveLists {
    shapes: column::KEPT_SHAPES,
    shape_count: Counter::KeptShapes,
    pairs: column::KEPT_PAIRS,
    pair_count: Counter::KeptPairs,
    idle_pairs: column::PAIRS,
};

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![TOUCH, BODIES, SHAPES, PUT_BACK, JOINTS, DONE];
    kernels.extend(FOR_THE_INDEX);
    kernels.extend(PAIRS.variants(switch::CONCAVE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if !needs.has_sleepers {
        return Vec::new();
    }
    let mut kernels = vec![TOUCH, BODIES, SHAPES, PAIRS, PUT_BACK, DONE];
    kernels.extend(FOR_THE_INDEX);
    if needs.feature_counts.has_concave() {
        kernels.push(PAIRS.switched(switch::CONCAVE, true));
    }
    if needs.feature_counts.has_joints() {
        kernels.push(JOINTS);
    }
    kernels
}

/// Builds the rest index afresh, in a tick that is to do so. It counts the items of each key, gives each key its span,
/// and then fills the spans.
pub fn record_index(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if !inputs.builds_rest_index {
        return;
    }
    close_holes(recorder, true);
    let items = Size::Items(recorder.columns.capacity(Table::RestItems));
    control::clear(recorder, column::REST_SPANS.erased());
    recorder.run_with(INDEX_ITEMS, items, Launch { index: 0, mode: 0 }, &[]);
    recorder.run(INDEX_SPANS, Size::Items(recorder.columns.capacity(Table::RestKeys)));
    recorder.run_with(INDEX_ITEMS, items, Launch { index: 0, mode: 1 }, &[]);
}

/// Takes back the room of the holes in the dormant list, for a tick that cannot be given room for its new pairs.
pub fn record_reclaim(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.has_sleepers() && inputs.params.phase == Phase::Search {
        close_holes(recorder, false);
    }
}

/// This has to come before the broad phase has filtered the pairs.
fn close_holes(recorder: &mut Recorder<'_>, starts_index: bool) {
    let pairs = Size::Items(recorder.columns.capacity(Table::Pairs));
    let idle_list = [("undisturbed_pairs", recorder.column(BEFORE_BROAD_PHASE.idle_pairs))];
    recorder.run_bound(SET_ASIDE, pairs, Launch::default(), &idle_list);
    recorder.run_bound(PUT_ALL_BACK, pairs, Launch::default(), &idle_list);
    recorder.run_with(RECOUNT, Size::Groups(1), Launch { index: 0, mode: starts_index.into() }, &[]);
}

pub fn record_for_edits(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let is_disturbed = inputs.uploads.has_edits()
        || inputs.has_changed_fields
        || inputs.feature_counts.has_fractures
        || inputs.exchange.as_ref().is_some_and(|exchange| exchange.may_wake())
        || inputs.params.wake_all == 1;
    if inputs.has_sleepers() && is_disturbed {
        // This variant also wakes the pairs on an edited part of a height field.
        let wake_pairs = PAIRS.switched(switch::CONCAVE, inputs.feature_counts.has_concave());
        wake(recorder, inputs, wake_pairs, &BEFORE_BROAD_PHASE);
        // The search appends to the list of pairs, and has to know how long that now is.
        update_dispatch_sizes(recorder);
    }
}

pub fn record_for_contacts(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.params.may_sleep == 1 {
        update_dispatch_sizes(recorder);
        recorder.run(TOUCH, Counter::AllKeptPairs.indirect());
        wake(recorder, inputs, PAIRS, &AFTER_BROAD_PHASE);
    }
}

/// Answers the wake requests that have been made so far.
fn wake(recorder: &mut Recorder<'_>, inputs: &TickInputs, wake_pairs: Kernel, lists: &ActiveLists) {
    let shape_list = [("woken_shapes", recorder.column(lists.shapes))];
    let pair_lists =
        [("woken_pairs", recorder.column(lists.pairs)), ("undisturbed_pairs", recorder.column(lists.idle_pairs))];
    let appending_to = |length: Counter| Launch { index: length.index(), mode: 0 };

    if inputs.params.keeps_rest_index == 1 {
        // Few keys are asked for in a tick, unless so much wakes that the index is given up.
        recorder.run(LOOK_UP, Size::Items(inputs.params.body_slots / BODIES_PER_LOOK_UP));
    }
    update_dispatch_sizes(recorder);
    recorder.run(BODIES, Counter::AllBodies.indirect());
    recorder.run_bound(SHAPES, Counter::AllShapes.indirect(), appending_to(lists.shape_count), &shape_list);
    recorder.run_bound(wake_pairs, Counter::AllDormantPairs.indirect(), appending_to(lists.pair_count), &pair_lists);
    recorder.run_bound(PUT_BACK, Counter::RepackedPairs.indirect(), Launch::default(), &pair_lists);
    if inputs.feature_counts.has_joints() {
        recorder.run(JOINTS, Counter::AllJoints.indirect());
    }
    recorder.run(DONE, Size::Groups(1));
}
