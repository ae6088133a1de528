//! The soft-step solver.
//!
//! Each substep integrates the velocities, solves the constraints with their bias, integrates the positions, and solves
//! again without the bias, to relax the velocities. Restitution follows the last substep. `pass` records one iteration
//! over all the constraints.

mod pass;

use pass::{ConstraintPass, Extras};

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder};
use crate::model::FeatureCounts;
use crate::schema::{SolverPass, column, switch};

const PREPARE: Kernel = Kernel::new("solve/prepare");
const START: Kernel = Kernel::new("solve/start");
const INTEGRATE_VELOCITIES: Kernel = Kernel::new("solve/integrate_velocities");
const INTEGRATE_POSITIONS: Kernel = Kernel::new("solve/integrate_positions");
const SUM_FRICTION: Kernel = Kernel::new("solve/sum_friction");
const FINALIZE: Kernel = Kernel::new("solve/finalize");
const STORE: Kernel = Kernel::new("solve/store");
const JOINTS_PREPARE: Kernel = Kernel::new("joints/prepare");
const JOINTS_SUM_FORCE: Kernel = Kernel::new("joints/sum_force");
const JOINTS_KEEP: Kernel = Kernel::new("joints/keep");
const JOINTS_STORE: Kernel = Kernel::new("joints/store");

/// A body that lands on several manifolds at once needs more than one pass to rebound.
const RESTITUTION_PASSES: u32 = 3;

/// Records work that comes before the substep with the given index. That work may change the bodies' velocities.
pub type BeforeSubstep = fn(&mut Recorder<'_>, &TickInputs, &SizeEstimate, u32);

/// The variants of the kernels that are no part of a `ConstraintPass`, as a world's contents choose them.
struct Variants {
    prepare: Kernel,
    start: Kernel,
    integrate_velocities: Kernel,
    store: Kernel,
    prepare_joints: Kernel,
    store_joints: Kernel,
    /// Whether the first substep has a dispatch of its own to integrate the velocities. Otherwise `start` does that.
    has_separate_start: bool,
}

impl Variants {
    fn of(counts: &FeatureCounts) -> Self {
        let has_separate_start = counts.has_particles || counts.has_gravities;
        Self {
            prepare: PREPARE.switched(switch::CONTACT_EXTRAS, counts.has_extras || counts.has_restitution),
            start: START
                .switched(switch::TUMBLES, counts.has_tumblers)
                .switched(switch::SEPARATE_START, has_separate_start),
            integrate_velocities: INTEGRATE_VELOCITIES
                .switched(switch::TUMBLES, counts.has_tumblers)
                .switched(switch::PARTICLE_COUPLING, counts.has_particles),
            store: STORE.switched(switch::CONTACT_EXTRAS, counts.has_extras),
            prepare_joints: JOINTS_PREPARE.switched(switch::JOINT_EXTRAS, counts.has_joint_extras),
            store_joints: JOINTS_STORE.switched(switch::JOINT_EXTRAS, counts.has_joint_extras),
            has_separate_start,
        }
    }
}

/// Says whether a world that has only plain spherical joints has to measure their forces and coordinates, which it does
/// only for a report or an observation. A world with any other joint measures them all anyway.
fn measures_plain_joints(counts: &FeatureCounts) -> bool {
    counts.has_joints() && !counts.has_joint_extras && (counts.reported_joints > 0 || counts.is_observed)
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![INTEGRATE_POSITIONS, SUM_FRICTION, FINALIZE, JOINTS_SUM_FORCE, JOINTS_KEEP];
    for start in START.variants(switch::TUMBLES) {
        kernels.extend(start.variants(switch::SEPARATE_START));
    }
    for integrate_velocities in INTEGRATE_VELOCITIES.variants(switch::TUMBLES) {
        kernels.extend(integrate_velocities.variants(switch::PARTICLE_COUPLING));
    }
    for kernel in [PREPARE, STORE] {
        kernels.extend(kernel.variants(switch::CONTACT_EXTRAS));
    }
    for kernel in [JOINTS_PREPARE, JOINTS_STORE] {
        kernels.extend(kernel.variants(switch::JOINT_EXTRAS));
    }
    kernels.extend(pass::kernels());
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let variants = Variants::of(counts);
    let mut kernels = vec![variants.prepare, INTEGRATE_POSITIONS, FINALIZE, variants.store];
    // Whether a body tumbles, which is to feel gyroscopic torque, depends on its inertia, which may not have been
    // computed yet.
    kernels.extend(variants.start.variants(switch::TUMBLES));
    kernels.extend(variants.integrate_velocities.variants(switch::TUMBLES));
    if counts.has_streams {
        kernels.push(SUM_FRICTION);
    }
    if counts.joint_slots > 0 {
        kernels.extend([variants.prepare_joints, JOINTS_KEEP, variants.store_joints]);
    }
    if measures_plain_joints(counts) {
        kernels.push(JOINTS_SUM_FORCE);
    }
    kernels.extend(pass::needed(needs));
    kernels
}

pub fn record(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    before_substep: BeforeSubstep,
) {
    let variants = Variants::of(&inputs.feature_counts);
    record_start(recorder, inputs, estimate, &variants);
    for substep in 0..inputs.substeps {
        before_substep(recorder, inputs, estimate, substep);
        record_substep(recorder, &inputs.feature_counts, estimate, &variants, substep);
    }
    record_end(recorder, &inputs.feature_counts, estimate, &variants);
}

/// Writes what stays fixed through the substeps.
fn record_start(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, variants: &Variants) {
    let bodies = estimate.bodies(recorder);
    if estimate.expects_pairs {
        recorder.run(variants.prepare, estimate.rows(recorder));
    }
    match &inputs.gravities {
        Some(gravities) => {
            recorder.run_with(variants.start, bodies, Launch::default(), &[(column::GRAVITIES.name(), gravities)]);
        }
        None => recorder.run(variants.start, bodies),
    }
    recorder.swap(column::DELTA_ROTATIONS);
    if inputs.feature_counts.joint_slots > 0 {
        recorder.run(variants.prepare_joints, estimate.joints(recorder));
    }
    pass::record_mass_splitting(recorder, &inputs.feature_counts, estimate);
}

fn record_substep(
    recorder: &mut Recorder<'_>,
    counts: &FeatureCounts,
    estimate: &SizeEstimate,
    variants: &Variants,
    substep: u32,
) {
    let bodies = estimate.bodies(recorder);
    let extras = Extras::of(counts);
    if substep > 0 || variants.has_separate_start {
        recorder.run(variants.integrate_velocities, bodies);
    }
    // In the later substeps, integrating the velocities also applies the warm start.
    if substep == 0 {
        ConstraintPass::warm_start(extras).record(recorder, counts, estimate);
    }
    ConstraintPass::iterate(extras, SolverPass::Biased).record(recorder, counts, estimate);
    recorder.run(INTEGRATE_POSITIONS, bodies);
    recorder.swap(column::DELTA_ROTATIONS);
    ConstraintPass::iterate(extras, SolverPass::Relax).record(recorder, counts, estimate);
    if counts.has_streams && estimate.expects_pairs {
        recorder.run_at(SUM_FRICTION, estimate.rows(recorder), substep);
    }
    if measures_plain_joints(counts) {
        recorder.run_at(JOINTS_SUM_FORCE, estimate.joints(recorder), substep);
    }
}

/// Applies the tick's rotations, stores the impulses for the next tick's warm start, applies restitution, and measures
/// the joints.
fn record_end(recorder: &mut Recorder<'_>, counts: &FeatureCounts, estimate: &SizeEstimate, variants: &Variants) {
    recorder.run(FINALIZE, estimate.bodies(recorder));
    // The impulse of a rebound is no guide to the next tick, so the impulses are stored before it is added.
    if estimate.expects_pairs {
        recorder.run(variants.store, estimate.rows(recorder));
    }
    if counts.has_restitution && estimate.expects_pairs {
        for _ in 0..RESTITUTION_PASSES {
            ConstraintPass::restitution().record(recorder, counts, estimate);
        }
    }
    if counts.has_joints() {
        recorder.run(JOINTS_KEEP, estimate.joints(recorder));
    }
    if counts.has_joint_extras || measures_plain_joints(counts) {
        recorder.run(variants.store_joints, estimate.joints(recorder));
    }
}
