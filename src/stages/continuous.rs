//! Continuous collision detection: what fast bodies need beyond speculative manifolds.
//!
//! Before the solver, a fast body's manifolds beyond its first impact are culled. After the solver, a body that has
//! been taken through something is clamped to its time of impact. In a slow scene most of these dispatches are empty.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder};
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{Counter, ObstacleKind, switch};

const EARLIEST: Kernel = Kernel::new("continuous/earliest");
const CULL: Kernel = Kernel::new("continuous/cull");
const SELECT: Kernel = Kernel::new("continuous/select");
const SWEEP: Kernel = Kernel::new("continuous/sweep");
const CLAMP: Kernel = Kernel::new("continuous/clamp");

fn sweep(counts: &FeatureCounts) -> Kernel {
    SWEEP.switched(switch::CONCAVE, counts.may_have_concave())
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![EARLIEST, CULL, SELECT, CLAMP];
    kernels.extend(SWEEP.variants(switch::CONCAVE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    vec![EARLIEST, CULL, SELECT, CLAMP, sweep(&needs.feature_counts)]
}

/// Records the part that comes before the solver.
pub fn record_order(recorder: &mut Recorder<'_>, _: &TickInputs, estimate: &SizeEstimate) {
    if !estimate.expects_pairs {
        return;
    }
    recorder.run(EARLIEST, Counter::AllFastPairs.indirect());
    recorder.run(CULL, Counter::AllFastPairs.indirect());
}

/// Records the part that comes after the solver.
pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let counts = &inputs.feature_counts;
    if !(counts.has_bullets || counts.has_kinematics || counts.has_statics) {
        return;
    }
    recorder.run(SELECT, estimate.shapes(recorder));
    update_dispatch_sizes(recorder);
    if counts.has_bullets {
        record_round(recorder, counts, estimate, ObstacleKind::Dynamic);
    }
    if counts.has_kinematics {
        record_round(recorder, counts, estimate, ObstacleKind::Kinematic);
    }
    // Static obstacles come last, so that nothing carries a body through the floor afterwards.
    if counts.has_statics {
        record_round(recorder, counts, estimate, ObstacleKind::Static);
    }
}

fn record_round(recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate, obstacles: ObstacleKind) {
    let round = obstacles.code();
    recorder.run_at(sweep(counts), Counter::SweptShapes.indirect(), round);
    recorder.run_at(CLAMP, estimate.list(recorder, Counter::ClampedShapes, Table::Shapes, 0.0), round);
}
