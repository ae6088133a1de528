//! The narrow phase, in two halves: an axis for each queued pair, then a manifold for those that meet.
//! Between them the need for manifolds is known exactly, and nothing has yet been written to one.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::{
    QUEUE_BOXES, QUEUE_CLIP, QUEUE_CORES, QUEUE_LARGE_HULLS, QUEUE_ROUND, QUEUE_ROUND_CORES, QUEUE_SEGMENTS,
    QUEUE_SIMPLE, QUEUE_SMALL_HULLS, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_HULL, SHAPE_REVOLVED, SHAPE_ROUNDED_BOX,
    SHAPE_SPHERE, switch,
};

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
fn drain(recorder: &mut Recorder<'_>, inputs: &TickInputs, kernel: Kernel, queue: u32, kinds: &[u32]) {
    if inputs.feature_counts.has_any(kinds) {
        recorder.run_at(kernel, Size::Counted(queue), queue);
    }
}

const ROUNDS: &[u32] = &[SHAPE_SPHERE, SHAPE_CAPSULE];
const POLYTOPES: &[u32] = &[SHAPE_BOX, SHAPE_ROUNDED_BOX, SHAPE_HULL, SHAPE_REVOLVED];
const GENERAL: &[u32] = &[SHAPE_CAPSULE, SHAPE_ROUNDED_BOX, SHAPE_HULL, SHAPE_REVOLVED];
const LARGE: &[u32] = &[SHAPE_HULL, SHAPE_REVOLVED];

/// How many of the queues' lanes a world's shapes can fill.
pub fn lanes(feature_counts: &FeatureCounts) -> u32 {
    if feature_counts.has_any(GENERAL) || feature_counts.has_concave() { QUEUE_SEGMENTS } else { 2 }
}

pub fn needed(Needs { feature_counts, .. }: &Needs) -> Vec<Kernel> {
    let [cores, small_hulls, large_hulls, clip] = [CORES, SMALL_HULLS, LARGE_HULLS, CLIP]
        .map(|kernel| kernel.switched(switch::CURVED, feature_counts.has_curves()));
    let by_kinds = [
        (BOXES, &[SHAPE_BOX][..]),
        (SIMPLE, ROUNDS),
        (cores, GENERAL),
        (small_hulls, GENERAL),
        (large_hulls, LARGE),
        (clip, POLYTOPES),
        (ROUND, ROUNDS),
    ];
    let mut kernels = vec![CHECK, ALLOCATE];
    kernels.extend(by_kinds.into_iter().filter(|(_, kinds)| feature_counts.has_any(kinds)).map(|(kernel, _)| kernel));
    kernels
}

pub fn record_axes(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    count_launches(recorder);
    drain(recorder, inputs, BOXES, QUEUE_BOXES, &[SHAPE_BOX]);
    drain(recorder, inputs, SIMPLE, QUEUE_SIMPLE, ROUNDS);
    if inputs.feature_counts.has_any(GENERAL) {
        let [cores, small_hulls, large_hulls] = [CORES, SMALL_HULLS, LARGE_HULLS]
            .map(|kernel| kernel.switched(switch::CURVED, inputs.feature_counts.has_curves()));
        drain(recorder, inputs, cores, QUEUE_CORES, GENERAL);
        drain(recorder, inputs, cores, QUEUE_ROUND_CORES, ROUNDS);
        count_launches(recorder);
        drain(recorder, inputs, small_hulls, QUEUE_SMALL_HULLS, GENERAL);
        drain(recorder, inputs, large_hulls, QUEUE_LARGE_HULLS, LARGE);
    }
}

pub fn record_manifolds(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    recorder.run(CHECK, Size::Groups(1));
    let clip = CLIP.switched(switch::CURVED, inputs.feature_counts.has_curves());
    for (kernel, queue, kinds) in [(clip, QUEUE_CLIP, POLYTOPES), (ROUND, QUEUE_ROUND, ROUNDS)] {
        drain(recorder, inputs, ALLOCATE, queue, kinds);
        drain(recorder, inputs, kernel, queue, kinds);
    }
}
