//! Finds the zones: the contacts and joints that get more of the solver's effort, because they are overloaded or a
//! body has asked for it. `shaders/zones/claims.wgsl` says what a zone is.
//!
//! The host records this stage only while it expects overloads. A tick that has one after all stalls, and is recorded
//! again.

mod elimination;
mod plan;
mod structure;

pub use plan::{Plan, Structures};

use super::control::{run_with_plan, update_dispatch_sizes};
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::Counter;

const RESET: Kernel = Kernel::new("zones/reset");
const MARK_CONTACTS: Kernel = Kernel::new("zones/mark_contacts");
const MARK_JOINTS: Kernel = Kernel::new("zones/mark_joints");
const JOIN_ISLANDS: Kernel = Kernel::new("zones/join_islands");
const COUNT_ISLANDS: Kernel = Kernel::new("zones/count_islands");
const JOIN_CONTACTS: Kernel = Kernel::new("zones/join_contacts");
const MEASURE: Kernel = Kernel::new("zones/measure");
const MEASURE_JOINTS: Kernel = Kernel::new("zones/measure_joints");
const ALLOT: Kernel = Kernel::new("zones/allot");
const FILL: Kernel = Kernel::new("zones/fill");
const FILL_JOINTS: Kernel = Kernel::new("zones/fill_joints");
const SORT: Kernel = Kernel::new("zones/sort");
const CENSUS: Kernel = Kernel::new("zones/census");

/// The census reads every manifold and joint, asleep or not, so it is taken only in one tick of this many.
const CENSUS_PERIOD: u32 = 8;

const FOR_ANY_WORLD: [Kernel; 10] =
    [RESET, MARK_CONTACTS, JOIN_ISLANDS, COUNT_ISLANDS, JOIN_CONTACTS, MEASURE, ALLOT, FILL, SORT, CENSUS];
const FOR_JOINTS: [Kernel; 3] = [MARK_JOINTS, MEASURE_JOINTS, FILL_JOINTS];

pub fn kernels() -> Vec<Kernel> {
    [FOR_ANY_WORLD.as_slice(), &FOR_JOINTS].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.joint_slots > 0 { kernels() } else { FOR_ANY_WORLD.to_vec() }
}

/// Records the finding of the zones. This comes between the colouring and the layout.
pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if !inputs.has_zones() {
        return;
    }
    let (bodies, rows, joints) = (estimate.bodies(recorder), estimate.rows(recorder), estimate.joints(recorder));
    let rows_and_bodies = estimate.rows_and_bodies(recorder);
    let run_for_joints = |recorder: &mut Recorder<'_>, kernel| {
        if inputs.feature_counts.joint_slots > 0 {
            run_with_plan(recorder, inputs, kernel, joints, Default::default());
        }
    };
    run_with_plan(recorder, inputs, RESET, Size::Items(bodies.items() + joints.items()), Default::default());
    run_for_joints(recorder, MARK_JOINTS);
    recorder.run(MARK_CONTACTS, rows);
    if !inputs.plan.has_groups {
        recorder.run(JOIN_ISLANDS, rows);
    }
    recorder.run(COUNT_ISLANDS, bodies);
    recorder.run(JOIN_CONTACTS, rows);
    recorder.run(MEASURE, rows_and_bodies);
    run_for_joints(recorder, MEASURE_JOINTS);
    recorder.run(ALLOT, bodies);
    recorder.run(FILL, rows_and_bodies);
    run_for_joints(recorder, FILL_JOINTS);
    update_dispatch_sizes(recorder);
}

/// Records the sorting of each zone's contacts, which has to wait until the layout has given them their rows.
pub fn record_sort(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.has_zones() && estimate.expects_pairs {
        recorder.run(SORT, Counter::Zones.indirect());
    }
}

/// Records the search for overloads that are left, without which the stage would never end. This follows the solver.
pub fn record_census(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if inputs.has_zones() && inputs.params.number.is_multiple_of(CENSUS_PERIOD) {
        recorder.run(CENSUS, Size::Items(inputs.params.manifold_capacity + inputs.params.joint_slots));
    }
}
