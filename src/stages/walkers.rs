//! Moves the walkers, which are the characters that have a mass.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder};
use crate::model::FeatureCounts;
use crate::schema::switch;

const FOOTING: Kernel = Kernel::new("walkers/footing");
const DRIVE: Kernel = Kernel::new("walkers/drive");

fn variant(kernel: Kernel, counts: &FeatureCounts) -> Kernel {
    kernel.switched(switch::CONCAVE, counts.may_have_concave())
}

pub fn kernels() -> Vec<Kernel> {
    [FOOTING.variants(switch::CONCAVE), DRIVE.variants(switch::CONCAVE)].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    if counts.has_walkers { vec![variant(FOOTING, counts), variant(DRIVE, counts)] } else { Vec::new() }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Some(roster) = &inputs.rosters.walkers else { return };
    let counts = &inputs.feature_counts;
    let buffers = [("walkers", &roster.buffer)];
    if estimate.expects_pairs {
        recorder.run_with(variant(FOOTING, counts), estimate.pairs(recorder), Launch::default(), &buffers);
    }
    for index in 0..2 {
        recorder.run_with(variant(DRIVE, counts), roster.size(), Launch { index, mode: 0 }, &buffers);
    }
}
