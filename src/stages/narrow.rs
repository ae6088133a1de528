//! The narrow phase, in two halves: an axis for each queued pair, then a manifold for those that meet.
//! Between them the need for manifolds is known exactly, and nothing has yet been written to one.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::{Counter, QUEUE_SEGMENTS, ShapeKind, switch};

use crate::model::FeatureCounts;

const BOXES: Kernel = Kernel::new("narrow/boxes");
const SIMPLE: Kernel = Kernel::new("narrow/simple");
const CORES: Kernel = Kernel::new("narrow/cores");
const SMALL_HULLS: Kernel = Kernel::new("narrow/small_hulls");
const LARGE_HULLS: Kernel = Kernel::new("narrow/large_hulls");
const CHECK: Kernel = Kernel::new("control/check_manifolds");
const ALLOCATE: Kernel = Kernel::new("narrow/allocate");
const CLIP: Kernel = Kernel::new("narrow/clip");
const ROUND: Kernel = Kernel::new("narrow/round");
pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![BOXES, SIMPLE, CHECK, ALLOCATE, ROUND];
    for kernel in [CORES, SMALL_HULLS, LARGE_HULLS, CLIP] {
        kernels.extend(kernel.variants(switch::CURVED));
    }
    kernels
}

/// Runs a kernel over its queue, in a world with one of the kinds of shape that can fill that.
fn drain(recorder: &mut Recorder<'_>, inputs: &TickInputs, kernel: Kernel, queue: Counter, kinds: Kinds) {
    if inputs.feature_counts.has_any(kinds) {
        recorder.run_at(kernel, queue.indirect(), queue.index());
    }
}

type Kinds = fn(ShapeKind) -> bool;
const SHARP_BOXES: Kinds = |kind| kind == ShapeKind::Box;
const ROUNDS: Kinds = ShapeKind::is_round;
const POLYTOPES: Kinds = ShapeKind::is_polytope;
const GENERAL: Kinds = ShapeKind::needs_gjk;
const LARGE: Kinds = ShapeKind::may_be_large;

/// How many of the queues' lanes a world's shapes can fill.
pub fn lanes(feature_counts: &FeatureCounts) -> u32 {
    if feature_counts.has_any(GENERAL) || feature_counts.has_concave() { QUEUE_SEGMENTS } else { 2 }
}

pub fn needed(Needs { feature_counts, .. }: &Needs) -> Vec<Kernel> {
    let [cores, small_hulls, large_hulls, clip] = [CORES, SMALL_HULLS, LARGE_HULLS, CLIP]
        .map(|kernel| kernel.switched(switch::CURVED, feature_counts.has_curves()));
    let by_kinds = [
        (BOXES, SHARP_BOXES),
        (SIMPLE, ROUNDS),
        (cores, GENERAL),
        (small_hulls, GENERAL),
        (large_hulls, LARGE),
        (clip, POLYTOPES),
        (ROUND, ROUNDS),
    ];
    let mut kernels = vec![CHECK, ALLOCATE];
    kernels.extend(by_kinds.into_iter().filter(|&(_, kinds)| feature_counts.has_any(kinds)).map(|(kernel, _)| kernel));
    kernels
}

pub fn record_axes(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    count_launches(recorder);
    drain(recorder, inputs, BOXES, Counter::QueueBoxes, SHARP_BOXES);
    drain(recorder, inputs, SIMPLE, Counter::QueueSimple, ROUNDS);
    if inputs.feature_counts.has_any(GENERAL) {
        let [cores, small_hulls, large_hulls] = [CORES, SMALL_HULLS, LARGE_HULLS]
            .map(|kernel| kernel.switched(switch::CURVED, inputs.feature_counts.has_curves()));
        drain(recorder, inputs, cores, Counter::QueueCores, GENERAL);
        drain(recorder, inputs, cores, Counter::QueueRoundCores, ROUNDS);
        count_launches(recorder);
        drain(recorder, inputs, small_hulls, Counter::QueueSmallHulls, GENERAL);
        drain(recorder, inputs, large_hulls, Counter::QueueLargeHulls, LARGE);
    }
}

pub fn record_manifolds(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    recorder.run(CHECK, Size::Groups(1));
    let clip = CLIP.switched(switch::CURVED, inputs.feature_counts.has_curves());
    for (kernel, queue, kinds) in [(clip, Counter::QueueClip, POLYTOPES), (ROUND, Counter::QueueRound, ROUNDS)] {
        drain(recorder, inputs, ALLOCATE, queue, kinds);
        drain(recorder, inputs, kernel, queue, kinds);
    }
}
