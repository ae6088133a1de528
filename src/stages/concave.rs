//! The narrow phase against meshes and height fields. The work is spread as it widens: an invocation for
//! each pair, then for each part of the level that it reaches, then for each triangle. Then it is merged back.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::{Counter, TRIANGLE_CLASSES, TriangleContact, switch};

const PARTS: Kernel = Kernel::new("concave/subtrees");
const TRIANGLES: Kernel = Kernel::new("concave/triangles");
const CHECK: Kernel = Kernel::new("control/check_triangles");
const IMPRINT: Kernel = Kernel::new("concave/triangle_contacts");
const CONDENSE: Kernel = Kernel::new("concave/condense");
const COMBINE: Kernel = Kernel::new("concave/combine");
const MANIFOLDS: Kernel = Kernel::new("concave/manifolds");

pub fn kernels() -> Vec<Kernel> {
    [&[PARTS, TRIANGLES, CHECK, CONDENSE, COMBINE, MANIFOLDS][..], &IMPRINT.variants(switch::CURVED)].concat()
}

pub fn needed(Needs { feature_counts, .. }: &Needs) -> Vec<Kernel> {
    if !feature_counts.has_concave() {
        return Vec::new();
    }
    vec![
        PARTS,
        TRIANGLES,
        CHECK,
        IMPRINT.switched(switch::CURVED, feature_counts.has_curves()),
        CONDENSE,
        COMBINE,
        MANIFOLDS,
    ]
}

pub fn record_triangle_contacts(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if !inputs.feature_counts.has_concave() {
        return;
    }
    count_launches(recorder);
    recorder.run(PARTS, Counter::QueueConcave.indirect());
    recorder.run(CHECK, Size::Groups(1));
    recorder.run(TRIANGLES, Counter::SubtreeTasks.indirect());
    recorder.run(CHECK, Size::Groups(1));
    recorder.run(
        IMPRINT.switched(switch::CURVED, inputs.feature_counts.has_curves()),
        Counter::TriangleContacts.indirect(),
    );
    recorder.run(CONDENSE, Counter::SubtreeTasks.indirect());
    recorder.run(COMBINE, Counter::QueueConcave.indirect());
}

pub fn record_manifolds(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.has_concave() {
        recorder.run(MANIFOLDS, Counter::QueueConcave.indirect());
    }
}
