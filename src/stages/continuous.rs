//! What fast bodies need beyond speculative manifolds: an order among their impacts before the solver, and
//! a check of where it took them after. In a slow scene all but one small kernel launch no workgroups.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Counter, switch};

const EARLIEST: Kernel = Kernel::new("continuous/earliest");
const FORGO: Kernel = Kernel::new("continuous/cull");
const SELECT: Kernel = Kernel::new("continuous/select");
const SWEEP: Kernel = Kernel::new("continuous/sweep");
const HALT: Kernel = Kernel::new("continuous/clamp");

pub fn kernels() -> Vec<Kernel> {
    [&[EARLIEST, FORGO, SELECT, HALT][..], &SWEEP.variants(switch::CONCAVE)].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    vec![EARLIEST, FORGO, SELECT, HALT, SWEEP.switched(switch::CONCAVE, needs.feature_counts.may_have_concave())]
}

pub fn record_order(recorder: &mut Recorder<'_>, _: &TickInputs, _: &SizeEstimate) {
    recorder.run(EARLIEST, Counter::AllFastPairs.indirect());
    recorder.run(FORGO, Counter::AllFastPairs.indirect());
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    recorder.run(SELECT, estimate.size(recorder, Counter::KeptShapes, Table::Shapes, 1.0));
    count_launches(recorder);
    // Against dynamic, kinematic and static obstacles.
    let rounds = [inputs.feature_counts.has_bullets, inputs.feature_counts.has_kinematics, true];
    for (round, _) in (0..).zip(rounds).filter(|&(_, is_needed)| is_needed) {
        recorder.run_at(
            SWEEP.switched(switch::CONCAVE, inputs.feature_counts.may_have_concave()),
            Counter::SweptShapes.indirect(),
            round,
        );
        recorder.run_at(HALT, estimate.size(recorder, Counter::ClampedShapes, Table::Shapes, 0.0), round);
    }
}
