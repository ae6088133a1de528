//! Wakes whole islands within the tick: once for what the edits and fields disturb, and once for what new contacts do.
//!
//! These kernels pass over every slot of a table, so their dispatches are empty unless something has to wake.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Column, Kernel, Launch, Recorder, Size};
use crate::schema::{Counter, Pair, column, switch};

const TOUCH: Kernel = Kernel::new("wake/touch");
const BODIES: Kernel = Kernel::new("wake/bodies");
const SHAPES: Kernel = Kernel::new("wake/shapes");
const PAIRS: Kernel = Kernel::new("wake/pairs");
const PUT_BACK: Kernel = Kernel::new("wake/put_back");
const JOINTS: Kernel = Kernel::new("wake/joints");
const DONE: Kernel = Kernel::new("wake/done");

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
    kernels.extend(PAIRS.variants(switch::CONCAVE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if !needs.has_sleepers {
        return Vec::new();
    }
    let mut kernels = vec![TOUCH, BODIES, SHAPES, PAIRS, PUT_BACK, DONE];
    if needs.feature_counts.has_concave() {
        kernels.push(PAIRS.switched(switch::CONCAVE, true));
    }
    if needs.feature_counts.has_joints() {
        kernels.push(JOINTS);
    }
    kernels
}

pub fn record_for_edits(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let is_disturbed = inputs.uploads.has_edits()
        || inputs.has_changed_fields
        || inputs.exchange.as_ref().is_some_and(|exchange| exchange.may_wake())
        || inputs.params.wake_all == 1;
    if inputs.has_sleepers() && is_disturbed {
        // This variant also wakes the pairs on an edited part of a height field.
        let wake_pairs = PAIRS.switched(switch::CONCAVE, inputs.feature_counts.has_concave());
        wake(recorder, inputs, wake_pairs, &BEFORE_BROAD_PHASE);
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

    update_dispatch_sizes(recorder);
    recorder.run(BODIES, Counter::AllBodies.indirect());
    recorder.run_bound(SHAPES, Counter::AllShapes.indirect(), appending_to(lists.shape_count), &shape_list);
    recorder.run_bound(wake_pairs, Counter::AllDormantPairs.indirect(), appending_to(lists.pair_count), &pair_lists);
    recorder.run_bound(PUT_BACK, Counter::AllDormantPairs.indirect(), Launch::default(), &pair_lists);
    if inputs.feature_counts.has_joints() {
        recorder.run(JOINTS, Counter::AllJoints.indirect());
    }
    recorder.run(DONE, Size::Groups(1));
}
