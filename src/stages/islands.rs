//! Finds the islands, and puts to sleep those whose bodies have all been slow for long enough and are in balance.
//!
//! The layout builds the same forest earlier in a tick that has groups, and this stage then goes on from it.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder};
use crate::schema::ISLAND_PERIOD;

const JOIN: Kernel = Kernel::new("islands/join");
const JOINTS: Kernel = Kernel::new("islands/joints");
const VOTE: Kernel = Kernel::new("islands/vote");
const SLEEP: Kernel = Kernel::new("islands/sleep");

pub fn kernels() -> Vec<Kernel> {
    vec![JOIN, JOINTS, VOTE, SLEEP]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if !needs.has_sleepers {
        return Vec::new();
    }
    let mut kernels = vec![JOIN, VOTE, SLEEP];
    if needs.feature_counts.has_joints() {
        kernels.push(JOINTS);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let counts = &inputs.feature_counts;
    // Falling asleep a few ticks late does no harm, so islands are found only once in a period, or when a body has been
    // told to sleep. A batch finds them in every tick, so that such an order in one world does not change when the
    // bodies of another fall asleep.
    let ends_period = inputs.params.number % ISLAND_PERIOD == ISLAND_PERIOD - 1;
    let is_due = ends_period || counts.has_sleep_requests || counts.is_batch;
    if inputs.params.may_sleep != 1 || !is_due {
        return;
    }
    recorder.run(JOIN, estimate.rows(recorder));
    if counts.has_joints() {
        recorder.run(JOINTS, estimate.joints(recorder));
    }
    recorder.run(VOTE, estimate.bodies(recorder));
    recorder.run(SLEEP, estimate.bodies(recorder));
}
