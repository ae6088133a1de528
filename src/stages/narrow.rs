//! The narrow phase for convex shapes, in two halves: a separating axis for each queued pair, and then a manifold for
//! each pair that meets.
//!
//! Between the halves the number of new manifolds is known exactly and none has been written, so the tick can stall
//! there for room.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::{Counter, QUEUE_SEGMENTS, ShapeKind, switch};

const BOXES: Kernel = Kernel::new("narrow/boxes");
const SIMPLE: Kernel = Kernel::new("narrow/simple");
const CORES: Kernel = Kernel::new("narrow/cores");
const SMALL_HULLS: Kernel = Kernel::new("narrow/small_hulls");
const LARGE_HULLS: Kernel = Kernel::new("narrow/large_hulls");
const CHECK_MANIFOLDS: Kernel = Kernel::new("control/check_manifolds");
const ALLOCATE: Kernel = Kernel::new("narrow/allocate");
const CLIP: Kernel = Kernel::new("narrow/clip");
const ROUND: Kernel = Kernel::new("narrow/round");

/// The queues share one column, which is cut into segments that each have room for every pair. A world of sharp boxes
/// and spheres needs no GJK, and uses only this many segments.
const CLOSED_FORM_SEGMENTS: u32 = 2;

/// Returns how many segments of the column of queues a world's shapes can fill.
pub(super) fn queue_segments(counts: &FeatureCounts) -> u32 {
    if counts.has_any(ShapeKind::needs_gjk) || counts.has_concave() { QUEUE_SEGMENTS } else { CLOSED_FORM_SEGMENTS }
}

fn is_sharp_box(kind: ShapeKind) -> bool {
    kind == ShapeKind::Box
}

/// Returns the variant of a kernel that handles cylinders and cones only if the world has any.
fn curved(kernel: Kernel, counts: &FeatureCounts) -> Kernel {
    kernel.switched(switch::CURVED, counts.has_curves())
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![BOXES, SIMPLE, CHECK_MANIFOLDS, ALLOCATE, ROUND];
    for kernel in [CORES, SMALL_HULLS, LARGE_HULLS, CLIP] {
        kernels.extend(kernel.variants(switch::CURVED));
    }
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let mut kernels = vec![CHECK_MANIFOLDS, ALLOCATE];
    if counts.has_any(is_sharp_box) {
        kernels.push(BOXES);
    }
    if counts.has_any(ShapeKind::is_round) {
        kernels.extend([SIMPLE, ROUND]);
    }
    if counts.has_any(ShapeKind::needs_gjk) {
        kernels.extend([curved(CORES, counts), curved(SMALL_HULLS, counts)]);
    }
    if counts.has_any(ShapeKind::may_be_large) {
        kernels.push(curved(LARGE_HULLS, counts));
    }
    if counts.has_any(ShapeKind::is_polytope) {
        kernels.push(curved(CLIP, counts));
    }
    kernels
}

/// Records the first half. A queue is drained only if the world has a kind of shape that can fill it.
pub fn record_axes(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if !estimate.expects_pairs {
        return;
    }
    let counts = &inputs.feature_counts;
    update_dispatch_sizes(recorder);
    if counts.has_any(is_sharp_box) {
        drain(recorder, BOXES, Counter::QueueBoxes);
    }
    if counts.has_any(ShapeKind::is_round) {
        drain(recorder, SIMPLE, Counter::QueueSimple);
    }
    if !counts.has_any(ShapeKind::needs_gjk) {
        return;
    }
    drain(recorder, curved(CORES, counts), Counter::QueueCores);
    if counts.has_any(ShapeKind::is_round) {
        drain(recorder, curved(CORES, counts), Counter::QueueRoundCores);
    }
    // GJK has queued the pairs whose cores overlap, which need a separating axis test.
    update_dispatch_sizes(recorder);
    drain(recorder, curved(SMALL_HULLS, counts), Counter::QueueSmallHulls);
    if counts.has_any(ShapeKind::may_be_large) {
        drain(recorder, curved(LARGE_HULLS, counts), Counter::QueueLargeHulls);
    }
}

/// Records the second half.
pub fn record_manifolds(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let counts = &inputs.feature_counts;
    // The check also stalls a tick that has overloads and no zones, for which joints are enough.
    if estimate.expects_pairs || counts.has_joints() {
        recorder.run(CHECK_MANIFOLDS, Size::Groups(1));
    }
    if !estimate.expects_pairs {
        return;
    }
    if counts.has_any(ShapeKind::is_polytope) {
        drain(recorder, ALLOCATE, Counter::QueueClip);
        drain(recorder, curved(CLIP, counts), Counter::QueueClip);
    }
    if counts.has_any(ShapeKind::is_round) {
        drain(recorder, ALLOCATE, Counter::QueueRound);
        drain(recorder, ROUND, Counter::QueueRound);
    }
}

/// Runs a kernel over the pairs of a queue, which it finds by `launch.index`.
fn drain(recorder: &mut Recorder<'_>, kernel: Kernel, queue: Counter) {
    recorder.run_at(kernel, queue.indirect(), queue.index());
}
