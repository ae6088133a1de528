//! Wakes whole islands within the tick: once for what the edits and fields disturb, and once for what
//! the new contacts do. These are the only passes over a whole world, and run only if something has to wake.

use super::{Forecast, Needs, Plan, count_launches};
use crate::gpu::{Kernel, Recorder, Size, Switch};
use crate::schema::{self, ALL_BODIES, ALL_DORMANT_PAIRS, ALL_KEPT_PAIRS, ALL_SHAPES, Launch};

const TOUCH: Kernel = Kernel::new("wake/touch");
const BODIES: Kernel = Kernel::new("wake/bodies");
const SHAPES: Kernel = Kernel::new("wake/shapes");
const PAIRS: Kernel = Kernel::new("wake/pairs");
const JOINTS: Kernel = Kernel::new("wake/joints");
const PUT_BACK: Kernel = Kernel::new("wake/put_back");
const DONE: Kernel = Kernel::new("wake/done");
pub fn kernels() -> Vec<Kernel> {
    [&[TOUCH, BODIES, SHAPES, JOINTS, PUT_BACK, DONE][..], &PAIRS.variants(Switch::Levels)].concat()
}

pub fn needed(Needs { census, has_sleepers, .. }: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if *has_sleepers {
        kernels.extend([TOUCH, BODIES, SHAPES, PAIRS, PUT_BACK, DONE]);
        kernels.extend(census.has_levels().then_some(PAIRS.switched(Switch::Levels, true)));
        kernels.extend(census.has_joints().then_some(JOINTS));
    }
    kernels
}

/// A column, and the counter that measures it.
type List = (&'static str, u32);

pub fn record_for_edits(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    let is_disturbed = plan.uploads.has_edits()
        || plan.has_changed_fields
        || plan.exchange.as_ref().is_some_and(|exchange| exchange.may_wake());
    if plan.has_sleepers() && (is_disturbed || plan.params.wake_all == 1) {
        let stir = PAIRS.switched(Switch::Levels, plan.census.has_levels());
        wake(recorder, plan, stir, ("listed_shapes", schema::LISTED_SHAPES), ("pairs", schema::PAIRS));
    }
}

pub fn record_for_contacts(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    if plan.params.may_sleep == 1 {
        count_launches(recorder);
        recorder.run(TOUCH, Size::Counted(ALL_KEPT_PAIRS));
        wake(recorder, plan, PAIRS, ("kept_shapes", schema::KEPT_SHAPES), ("kept_pairs", schema::KEPT_PAIRS));
    }
}

fn wake(recorder: &mut Recorder<'_>, plan: &Plan, stir: Kernel, shapes: List, pairs: List) {
    // Of the two lists of pairs, one is idle.
    let spare = ("undisturbed_pairs", recorder.column(if pairs.0 == "pairs" { "kept_pairs" } else { "pairs" }));
    let [woken_shapes, woken_pairs] = [shapes.0, pairs.0].map(|name| recorder.column(name));
    let into = |index| Launch { index, mode: 0 };
    count_launches(recorder);
    recorder.run(BODIES, Size::Counted(ALL_BODIES));
    recorder.run_bound(SHAPES, Size::Counted(ALL_SHAPES), into(shapes.1), &[("woken_shapes", woken_shapes)]);
    recorder.run_bound(
        stir,
        Size::Counted(ALL_DORMANT_PAIRS),
        into(pairs.1),
        &[("woken_pairs", woken_pairs), spare.clone()],
    );
    recorder.run_bound(PUT_BACK, Size::Counted(ALL_DORMANT_PAIRS), Launch::default(), &[spare]);
    if plan.census.has_joints() {
        recorder.run(JOINTS, Size::Counted(schema::ALL_JOINTS));
    }
    recorder.run(DONE, Size::Groups(1));
}
