//! The narrow phase against meshes and height fields.
//!
//! The work is spread as it widens: an invocation for each pair, then for each subtree that the pair reaches, then for
//! each triangle. The triangle contacts are then merged back, first within a subtree, and then as a tree within a pair.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::{Counter, SUBTREE_HEIGHT, TASKS_PER_MERGE, switch};

const SUBTREES: Kernel = Kernel::new("concave/subtrees");
const TRIANGLES: Kernel = Kernel::new("concave/triangles");
const CHECK_TRIANGLES: Kernel = Kernel::new("control/check_triangles");
const TRIANGLE_CONTACTS: Kernel = Kernel::new("concave/triangle_contacts");
const CONDENSE: Kernel = Kernel::new("concave/condense");
const MERGE_TASKS: Kernel = Kernel::new("concave/merge_tasks");
const COMBINE: Kernel = Kernel::new("concave/combine");
const MANIFOLDS: Kernel = Kernel::new("concave/manifolds");

fn triangle_contacts(counts: &FeatureCounts) -> Kernel {
    TRIANGLE_CONTACTS.switched(switch::CURVED, counts.has_curves())
}

/// Returns how many rounds of merging leave any pair with few enough subtree tasks for one invocation. No shape has
/// more leaves than half the records of the geometry pool, since a leaf takes two.
fn merge_rounds(counts: &FeatureCounts) -> u32 {
    let most_tasks = (counts.pool_records / 2) >> (2 * SUBTREE_HEIGHT);
    most_tasks.max(1).ilog(TASKS_PER_MERGE)
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![SUBTREES, TRIANGLES, CHECK_TRIANGLES, CONDENSE, MERGE_TASKS, COMBINE, MANIFOLDS];
    kernels.extend(TRIANGLE_CONTACTS.variants(switch::CURVED));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    if !counts.has_concave() {
        return Vec::new();
    }
    vec![SUBTREES, TRIANGLES, CHECK_TRIANGLES, triangle_contacts(counts), CONDENSE, MERGE_TASKS, COMBINE, MANIFOLDS]
}

pub fn record_triangle_contacts(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if !inputs.feature_counts.has_concave() || !estimate.expects_pairs {
        return;
    }
    update_dispatch_sizes(recorder);
    // Each check stalls the tick if what has been counted does not fit, and otherwise sizes the next dispatches.
    recorder.run(SUBTREES, Counter::QueueConcave.indirect());
    recorder.run(CHECK_TRIANGLES, Size::Groups(1));
    recorder.run(TRIANGLES, Counter::SubtreeTasks.indirect());
    recorder.run(CHECK_TRIANGLES, Size::Groups(1));
    recorder.run(triangle_contacts(&inputs.feature_counts), Counter::TriangleContacts.indirect());
    recorder.run(CONDENSE, Counter::SubtreeTasks.indirect());
    for round in 0..merge_rounds(&inputs.feature_counts) {
        recorder.run_at(MERGE_TASKS, Counter::AllSubtreeTasks.indirect(), round);
    }
    recorder.run(COMBINE, Counter::QueueConcave.indirect());
}

pub fn record_manifolds(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.has_concave() && estimate.expects_pairs {
        recorder.run(MANIFOLDS, Counter::QueueConcave.indirect());
    }
}
