//! Breaks bodies, in the tick of the blow. `docs/architecture.md` has the method.
//!
//! Only the first three kernels after the solver run in every tick. The rest are sized by counters, and are empty
//! unless some carrier has to be tested, or unless some bond gives.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{BREAKING_ROUNDS, Counter};

const STAGE_SHAPES: Kernel = Kernel::new("fracture/stage_shapes");
const MOUNT: Kernel = Kernel::new("fracture/mount");
const LINK: Kernel = Kernel::new("fracture/link");
const FORWARD: Kernel = Kernel::new("fracture/forward");
const BURY: Kernel = Kernel::new("fracture/bury");
const GRAZE: Kernel = Kernel::new("fracture/graze");
const JOINTS: Kernel = Kernel::new("fracture/joints");
const ENLIST: Kernel = Kernel::new("fracture/enlist");
const WEIGH: Kernel = Kernel::new("fracture/weigh");
const SELECT: Kernel = Kernel::new("fracture/select");
const DESCRIBE: Kernel = Kernel::new("fracture/describe");
const GATHER: Kernel = Kernel::new("fracture/gather");
const MEASURE: Kernel = Kernel::new("fracture/measure");
const SPARE: Kernel = Kernel::new("fracture/spare");
const CUT: Kernel = Kernel::new("fracture/cut");
const TANGLE: Kernel = Kernel::new("fracture/tangle");
const DIVIDE: Kernel = Kernel::new("fracture/divide");
const UNGROUP: Kernel = Kernel::new("fracture/ungroup");
const GROUP_CONTACTS: Kernel = Kernel::new("fracture/group_contacts");
const GROUP_JOINTS: Kernel = Kernel::new("fracture/group_joints");
const RELIEVE: Kernel = Kernel::new("fracture/relieve");
const REGAIN: Kernel = Kernel::new("fracture/regain");
const RELEASE: Kernel = Kernel::new("fracture/release");
const PUBLISH: Kernel = Kernel::new("fracture/publish");

/// The steps of `fracture/regain`.
const REGAIN_STEPS: u32 = 3;

pub fn kernels() -> Vec<Kernel> {
    let before_solver = [STAGE_SHAPES, MOUNT, LINK, FORWARD, BURY, GRAZE, JOINTS];
    let testing = [ENLIST, WEIGH, SELECT, DESCRIBE, GATHER, MEASURE];
    let breaking =
        [SPARE, CUT, TANGLE, DIVIDE, UNGROUP, GROUP_CONTACTS, GROUP_JOINTS, RELIEVE, REGAIN, RELEASE, PUBLISH];
    [&before_solver[..], &testing, &breaking].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.has_fractures { kernels() } else { Vec::new() }
}

/// Sizes a dispatch over the pending list, whose length no earlier tick foretells.
fn pending_pieces(recorder: &mut Recorder<'_>) -> Size {
    update_dispatch_sizes(recorder);
    Counter::AllPendingPieces.indirect()
}

/// Moves the shapes of the pieces that the last tick gave new carriers. This comes before the edits, which may put
/// other things in those slots.
pub fn record_mounts(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.has_fractures {
        let pending = pending_pieces(recorder);
        recorder.run(STAGE_SHAPES, pending);
        recorder.run(MOUNT, pending);
    }
}

/// Records the part that comes between the edits and waking.
pub fn record_links(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.has_fractures && inputs.uploads.has_edits() {
        update_dispatch_sizes(recorder);
        recorder.run(LINK, Counter::AllListedBodies.indirect());
    }
}

/// Passes on what edits and fields have done to pieces and their carriers.
pub fn record_forwarding(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.has_fractures && (inputs.uploads.has_edits() || inputs.fields.is_some()) {
        update_dispatch_sizes(recorder);
        recorder.run(BURY, Counter::AllListedBodies.indirect());
        recorder.run(FORWARD, Counter::AllListedBodies.indirect());
    }
}

/// Records the part that looks at the contacts and the joints before the solver.
pub fn record_constraints(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.has_fractures && estimate.expects_pairs {
        recorder.run(GRAZE, estimate.pairs(recorder));
    }
    if inputs.feature_counts.has_fractures && inputs.feature_counts.has_joints() {
        recorder.run(JOINTS, estimate.joints(recorder));
    }
}

/// Tests the loaded carriers, cuts the bonds that give, and gives back the impulses that those could not take.
pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let counts = &inputs.feature_counts;
    if !counts.has_fractures {
        return;
    }
    let pending = pending_pieces(recorder);
    recorder.run(ENLIST, pending);
    if estimate.expects_pairs {
        recorder.run(WEIGH, estimate.rows(recorder));
    }
    let carriers = estimate.list(recorder, Counter::LoadedCarriers, Table::Bodies, 0.0);
    let launch = Launch { index: 0, mode: inputs.gravities.is_some().into() };
    match &inputs.gravities {
        Some(gravities) => recorder.run_with(SELECT, carriers, launch, &[("gravities", gravities)]),
        None => recorder.run(SELECT, carriers),
    }
    update_dispatch_sizes(recorder);
    recorder.run(DESCRIBE, Counter::AllTestedPairs.indirect());
    update_dispatch_sizes(recorder);
    recorder.run(GATHER, Counter::Blows.indirect());
    recorder.run(MEASURE, Counter::StressTests.indirect());

    update_dispatch_sizes(recorder);
    recorder.run(SPARE, Counter::AllBreakingBlows.indirect());
    for _ in 0..BREAKING_ROUNDS {
        recorder.run(CUT, Counter::AllBreakingTests.indirect());
    }
    recorder.run(DIVIDE, Counter::AllBreakingTests.indirect());
    recorder.run(UNGROUP, Counter::AllRelievedBodies.indirect());
    recorder.run(GROUP_CONTACTS, Counter::AllRelievedContacts.indirect());
    if counts.has_joints() {
        recorder.run(GROUP_JOINTS, estimate.joints(recorder));
    }
    recorder.run(TANGLE, Counter::AllBreakingBlows.indirect());
    recorder.run_at(DIVIDE, Counter::AllBreakingTests.indirect(), 1);
    recorder.run(RELIEVE, Counter::AllBreakingBlows.indirect());
    for step in 0..REGAIN_STEPS {
        recorder.run_at(REGAIN, Counter::AllRelievedBodies.indirect(), step);
    }
}

/// Gives the fragments their bodies. This waits until the events have read the carriers as the solver left them.
pub fn record_release(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.feature_counts.has_fractures {
        let launch = Launch { index: 0, mode: inputs.feature_counts.is_drawn.into() };
        recorder.run_with(RELEASE, Counter::AllBreakingTests.indirect(), launch, &[]);
        recorder.run(PUBLISH, Counter::AllBreakingTests.indirect());
    }
}
