//! Wakes whole islands within the tick: once for what the edits and fields disturb, and once for what
//! the new contacts do. These are the only passes over a whole world, and run only if something has to wake.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::{Counter, switch};

const TOUCH: Kernel = Kernel::new("wake/touch");
const BODIES: Kernel = Kernel::new("wake/bodies");
const SHAPES: Kernel = Kernel::new("wake/shapes");
const PAIRS: Kernel = Kernel::new("wake/pairs");
const JOINTS: Kernel = Kernel::new("wake/joints");
const PUT_BACK: Kernel = Kernel::new("wake/put_back");
const DONE: Kernel = Kernel::new("wake/done");
pub fn kernels() -> Vec<Kernel> {
    [&[TOUCH, BODIES, SHAPES, JOINTS, PUT_BACK, DONE][..], &PAIRS.variants(switch::CONCAVE)].concat()
}

pub fn needed(Needs { feature_counts, has_sleepers, .. }: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if *has_sleepers {
        kernels.extend([TOUCH, BODIES, SHAPES, PAIRS, PUT_BACK, DONE]);
        kernels.extend(feature_counts.has_concave().then_some(PAIRS.switched(switch::CONCAVE, true)));
        kernels.extend(feature_counts.has_joints().then_some(JOINTS));
    }
    kernels
}

/// A column, and the counter that measures it.
type List = (&'static str, Counter);

pub fn record_for_edits(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let is_disturbed = inputs.uploads.has_edits()
        || inputs.has_changed_fields
        || inputs.exchange.as_ref().is_some_and(|exchange| exchange.may_wake());
    if inputs.has_sleepers() && (is_disturbed || inputs.params.wake_all == 1) {
        let stir = PAIRS.switched(switch::CONCAVE, inputs.feature_counts.has_concave());
        wake(recorder, inputs, stir, ("listed_shapes", Counter::ListedShapes), ("pairs", Counter::Pairs));
    }
}

pub fn record_for_contacts(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.params.may_sleep == 1 {
        count_launches(recorder);
        recorder.run(TOUCH, Counter::AllKeptPairs.indirect());
        wake(recorder, inputs, PAIRS, ("kept_shapes", Counter::KeptShapes), ("kept_pairs", Counter::KeptPairs));
    }
}

fn wake(recorder: &mut Recorder<'_>, inputs: &TickInputs, stir: Kernel, shapes: List, pairs: List) {
    // Of the two lists of pairs, one is idle.
    let spare = ("undisturbed_pairs", recorder.column(if pairs.0 == "pairs" { "kept_pairs" } else { "pairs" }));
    let [woken_shapes, woken_pairs] = [shapes.0, pairs.0].map(|name| recorder.column(name));
    let into = |counter: Counter| Launch { index: counter.index(), mode: 0 };
    count_launches(recorder);
    recorder.run(BODIES, Counter::AllBodies.indirect());
    recorder.run_bound(SHAPES, Counter::AllShapes.indirect(), into(shapes.1), &[("woken_shapes", woken_shapes)]);
    recorder.run_bound(
        stir,
        Counter::AllDormantPairs.indirect(),
        into(pairs.1),
        &[("woken_pairs", woken_pairs), spare.clone()],
    );
    recorder.run_bound(PUT_BACK, Counter::AllDormantPairs.indirect(), Launch::default(), &[spare]);
    if inputs.feature_counts.has_joints() {
        recorder.run(JOINTS, Counter::AllJoints.indirect());
    }
    recorder.run(DONE, Size::Groups(1));
}
