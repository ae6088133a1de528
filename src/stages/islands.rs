//! Finds the islands, and puts to sleep those that have all been slow for long enough and are in balance.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder};
use crate::schema::{ISLAND_PERIOD, Trend};

const JOIN: Kernel = Kernel::new("islands/join");
const VOTE: Kernel = Kernel::new("islands/vote");
const SLEEP: Kernel = Kernel::new("islands/sleep");
const JOINTS: Kernel = Kernel::new("islands/joints");
pub const KERNELS: &[Kernel] = &[JOIN, JOINTS, VOTE, SLEEP];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if needs.has_sleepers {
        kernels.extend([JOIN, VOTE, SLEEP]);
        kernels.extend(needs.feature_counts.has_joints().then_some(JOINTS));
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let is_due = inputs.params.number % ISLAND_PERIOD == ISLAND_PERIOD - 1
        || inputs.feature_counts.has_drowsy
        || inputs.feature_counts.is_batch;
    if inputs.params.may_sleep == 1 && is_due {
        recorder.run(JOIN, estimate.rows(recorder));
        if inputs.feature_counts.has_joints() {
            recorder.run(JOINTS, estimate.joints(recorder));
        }
        recorder.run(VOTE, estimate.bodies(recorder));
        recorder.run(SLEEP, estimate.bodies(recorder));
    }
}
