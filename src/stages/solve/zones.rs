//! The solver's dispatches for the zones, which each pass has beside those of the loose constraints.

use super::pass::Extras;
use crate::gpu::{Kernel, Launch, Recorder};
use crate::model::FeatureCounts;
use crate::schema::{Counter, SolverPass, switch};
use crate::stages::control::run_with_plan;
use crate::stages::{SizeEstimate, TickInputs};

const ZONES: Kernel = Kernel::new("solve/zones").switched(switch::ZONED, true).switched(switch::JACOBI, true);
const WITHOUT_MECHANISMS: Kernel = ZONES.joined("solve/no_mechanisms");
const WITH_MECHANISMS: Kernel = ZONES.joined("joints/mechanism/solve");
const LOAD: Kernel = Kernel::new("joints/mechanism/load");
const UNLOAD: Kernel = Kernel::new("joints/mechanism/unload");

/// One world's joints must not choose the kernel that another world of a batch is solved by.
fn may_have_mechanisms(counts: &FeatureCounts) -> bool {
    counts.has_joints() || counts.is_batch
}

fn sweeps_for(counts: &FeatureCounts) -> Kernel {
    let kernel =
        if may_have_mechanisms(counts) { Extras::of(counts).for_joints(WITH_MECHANISMS) } else { WITHOUT_MECHANISMS };
    kernel.switched(switch::CONTACT_EXTRAS, counts.has_extras)
}

pub fn kernels() -> Vec<Kernel> {
    let sweeps = Extras::joint_variants(WITH_MECHANISMS).into_iter().chain([WITHOUT_MECHANISMS]);
    let mut kernels: Vec<_> = sweeps.flat_map(|kernel| kernel.variants(switch::CONTACT_EXTRAS)).collect();
    kernels.extend([LOAD, UNLOAD].into_iter().flat_map(Extras::joint_variants));
    kernels
}

pub fn needed(counts: &FeatureCounts) -> Vec<Kernel> {
    let mut kernels = vec![sweeps_for(counts)];
    if counts.has_joints() {
        kernels.extend([LOAD, UNLOAD].map(|kernel| Extras::of(counts).for_joints(kernel)));
    }
    kernels
}

/// Hands the zones' joints to their mechanisms.
pub fn record_load(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    record_handover(recorder, inputs, estimate, LOAD);
}

/// Hands them back.
pub fn record_unload(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    record_handover(recorder, inputs, estimate, UNLOAD);
}

fn record_handover(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, kernel: Kernel) {
    let counts = &inputs.feature_counts;
    if inputs.has_zones() && counts.has_joints() {
        let joints = estimate.joints(recorder);
        run_with_plan(recorder, inputs, Extras::of(counts).for_joints(kernel), joints, Launch::default());
    }
}

pub fn record_pass(recorder: &mut Recorder<'_>, inputs: &TickInputs, pass: SolverPass, substep: u32) {
    if inputs.has_zones() {
        let launch = Launch { index: pass.code(), mode: (substep == 0).into() };
        run_with_plan(recorder, inputs, sweeps_for(&inputs.feature_counts), Counter::Zones.indirect(), launch);
    }
}
