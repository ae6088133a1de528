//! What a car needs beyond its joints: the slip curves of its tyres, and its anti-roll bars.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder};

const GRIP: Kernel = Kernel::new("tires/grip");
const ANTI_ROLL: Kernel = Kernel::new("tires/anti_roll");

pub fn kernels() -> Vec<Kernel> {
    vec![GRIP, ANTI_ROLL]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    [counts.has_tires.then_some(GRIP), counts.has_anti_roll_bars.then_some(ANTI_ROLL)].into_iter().flatten().collect()
}

pub fn record_bars(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if let Some(roster) = &inputs.rosters.anti_roll_bars {
        recorder.run_with(ANTI_ROLL, roster.size(), Launch::default(), &[("bars", &roster.buffer)]);
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.has_tires && estimate.expects_pairs {
        recorder.run(GRIP, estimate.pairs(recorder));
    }
}
