//! Removes a projectile at its first hit, or makes it stick there.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder};

const LET_GO: Kernel = Kernel::new("projectiles/let_go");
const STRIKE: Kernel = Kernel::new("projectiles/strike");
const END: Kernel = Kernel::new("projectiles/end");

pub fn kernels() -> Vec<Kernel> {
    vec![LET_GO, STRIKE, END]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.has_projectiles { kernels() } else { Vec::new() }
}

/// Removes the projectiles that have lost what they were stuck in.
pub fn record_losses(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if let Some(roster) = &inputs.rosters.projectiles {
        recorder.run_with(LET_GO, roster.size(), Launch::default(), &[("roster", &roster.buffer)]);
    }
}

/// Leaves each projectile with the manifolds of its first strike alone.
pub fn record_strikes(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.rosters.projectiles.is_some() && estimate.expects_pairs {
        for step in 0..3 {
            recorder.run_at(STRIKE, estimate.pairs(recorder), step);
        }
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if let Some(roster) = &inputs.rosters.projectiles {
        let launch = Launch { index: 0, mode: inputs.feature_counts.is_drawn.into() };
        recorder.run_with(END, roster.size(), launch, &[("roster", &roster.buffer)]);
    }
}
