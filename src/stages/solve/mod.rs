//! The soft-step solver.
//!
//! Each substep integrates the velocities, solves the constraints with their bias, integrates the positions, and solves
//! again without the bias, to relax the velocities. Restitution follows the last substep. Small islands go through all
//! their substeps in one dispatch. For the rest, `pass` records one iteration over the constraints at a time, and
//! `zones` as many more as the overloaded ones need.

mod pass;
mod zones;

use pass::{ConstraintPass, Extras};

use super::{Needs, SizeEstimate, SolverPlan, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::{GEAR_BUCKETS, ISLAND_FAMILY, SolverPass, UNCOLORED, column, switch};

const PREPARE: Kernel = Kernel::new("solve/prepare");
const START: Kernel = Kernel::new("solve/start");
const INTEGRATE_VELOCITIES: Kernel = Kernel::new("solve/integrate_velocities");
const INTEGRATE_POSITIONS: Kernel = Kernel::new("solve/integrate_positions");
/// It always has the code for gyroscopic torque, which is a small part of it, so that it has fewer variants.
const ISLANDS: Kernel = Kernel::new("solve/islands")
    .switched(switch::WHOLE_TICK, true)
    .switched(switch::JACOBI, true)
    .switched(switch::TUMBLES, true);
const ISLANDS_WITHOUT_JOINTS: Kernel = ISLANDS.joined("solve/no_joints");
const ISLANDS_WITH_JOINTS: Kernel = ISLANDS.joined("joints/grouped");
const SUM_FRICTION: Kernel = Kernel::new("solve/sum_friction");
const FINALIZE: Kernel = Kernel::new("solve/finalize");
const STORE: Kernel = Kernel::new("solve/store");
const JOINTS_PREPARE: Kernel = Kernel::new("joints/prepare");
const JOINTS_JACOBI: Kernel = Kernel::new("joints/jacobi");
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
    integrate_positions: Kernel,
    islands: Kernel,
    store: Kernel,
    prepare_joints: Kernel,
    keep_joints: Kernel,
    store_joints: Kernel,
    /// Whether the first substep has to integrate the velocities. Otherwise `start` has done that.
    has_separate_start: bool,
}

impl Variants {
    fn of(counts: &FeatureCounts, plan: SolverPlan) -> Self {
        let has_separate_start = counts.has_particles || counts.has_gravities;
        // One world's joints must not choose the kernel that another world of a batch is solved by.
        let islands = if counts.has_joints() || counts.is_batch {
            ISLANDS_WITH_JOINTS.switched(switch::JOINT_EXTRAS, counts.has_joint_extras)
        } else {
            ISLANDS_WITHOUT_JOINTS
        };
        Self {
            prepare: PREPARE.switched(switch::CONTACT_EXTRAS, counts.has_extras || counts.has_restitution),
            start: START
                .switched(switch::TUMBLES, counts.has_tumblers)
                .switched(switch::SEPARATE_START, has_separate_start),
            integrate_velocities: INTEGRATE_VELOCITIES
                .switched(switch::GROUPED, plan.has_groups)
                .switched(switch::TUMBLES, counts.has_tumblers)
                .switched(switch::PARTICLE_COUPLING, counts.has_particles),
            integrate_positions: INTEGRATE_POSITIONS.switched(switch::GROUPED, plan.has_groups),
            islands: islands.switched(switch::CONTACT_EXTRAS, counts.has_extras),
            store: STORE.switched(switch::CONTACT_EXTRAS, counts.has_extras),
            prepare_joints: JOINTS_PREPARE
                .switched(switch::GROUPED, plan.has_groups)
                .switched(switch::JOINT_EXTRAS, counts.has_joint_extras),
            keep_joints: JOINTS_KEEP.switched(switch::JOINT_EXTRAS, counts.has_joint_extras),
            store_joints: Extras::of(counts).for_joints(JOINTS_STORE),
            has_separate_start,
        }
    }
}

/// Says whether a world that has only plain spherical joints has to measure their forces and coordinates, which it does
/// only for a report or an observation. A world with any other joint measures them all anyway.
fn measures_plain_joints(counts: &FeatureCounts) -> bool {
    counts.has_joints() && !counts.has_joint_extras && (counts.reported_joints > 0 || counts.is_observed)
}

/// The host colours the joints, so it knows whether any is in the Jacobi set.
fn has_uncolored_joints(counts: &FeatureCounts) -> bool {
    [UNCOLORED, GEAR_BUCKETS + UNCOLORED].into_iter().any(|bucket| counts.joint_buckets[bucket as usize] > 0)
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![SUM_FRICTION, FINALIZE, JOINTS_JACOBI, JOINTS_SUM_FORCE];
    kernels.extend(JOINTS_KEEP.variants(switch::JOINT_EXTRAS));
    kernels.extend(START.combinations(&[switch::TUMBLES, switch::SEPARATE_START]));
    kernels.extend(INTEGRATE_VELOCITIES.combinations(&[switch::GROUPED, switch::TUMBLES, switch::PARTICLE_COUPLING]));
    kernels.extend(INTEGRATE_POSITIONS.variants(switch::GROUPED));
    for kernel in [PREPARE, STORE, ISLANDS_WITHOUT_JOINTS] {
        kernels.extend(kernel.variants(switch::CONTACT_EXTRAS));
    }
    kernels.extend(ISLANDS_WITH_JOINTS.combinations(&[switch::CONTACT_EXTRAS, switch::JOINT_EXTRAS]));
    kernels.extend(JOINTS_PREPARE.combinations(&[switch::GROUPED, switch::JOINT_EXTRAS]));
    kernels.extend(Extras::joint_variants(JOINTS_STORE));
    kernels.extend(pass::kernels());
    kernels.extend(zones::kernels());
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let variants = Variants::of(counts, needs.plan);
    let mut kernels = vec![variants.prepare, variants.integrate_positions, FINALIZE, variants.store];
    if needs.plan.has_islands {
        kernels.push(variants.islands);
    }
    if has_uncolored_joints(counts) {
        kernels.push(JOINTS_JACOBI);
    }
    // Whether a body tumbles, which is to feel gyroscopic torque, depends on its inertia, which may not have been
    // computed yet.
    kernels.extend(variants.start.variants(switch::TUMBLES));
    kernels.extend(variants.integrate_velocities.variants(switch::TUMBLES));
    if counts.sums_friction() {
        kernels.push(SUM_FRICTION);
    }
    if counts.joint_slots > 0 {
        kernels.extend([variants.prepare_joints, variants.keep_joints, variants.store_joints]);
    }
    if measures_plain_joints(counts) {
        kernels.push(JOINTS_SUM_FORCE);
    }
    kernels.extend(pass::needed(needs));
    kernels.extend(zones::needed(counts));
    kernels
}

pub fn record(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    before_substep: BeforeSubstep,
) {
    let variants = Variants::of(&inputs.feature_counts, inputs.plan);
    record_start(recorder, inputs, estimate, &variants);
    // A kinematic body belongs to no island, and so is always loose.
    if inputs.plan.has_loose_constraints || inputs.feature_counts.has_kinematics {
        for substep in 0..inputs.params.substeps {
            before_substep(recorder, inputs, estimate, substep);
            record_substep(recorder, inputs, estimate, &variants, substep);
        }
    }
    if inputs.plan.has_islands {
        record_islands(recorder, estimate, &variants);
    }
    record_end(recorder, inputs, estimate, &variants);
}

/// Writes what stays fixed through the substeps.
fn record_start(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, variants: &Variants) {
    let bodies = estimate.bodies(recorder);
    if estimate.expects_pairs {
        recorder.run(variants.prepare, estimate.rows(recorder));
    }
    if inputs.feature_counts.joint_slots > 0 {
        recorder.run(variants.prepare_joints, estimate.joints(recorder));
    }
    if has_uncolored_joints(&inputs.feature_counts) {
        recorder.run(JOINTS_JACOBI, estimate.joints(recorder));
    }
    match &inputs.gravities {
        Some(gravities) => {
            recorder.run_with(variants.start, bodies, Launch::default(), &[(column::GRAVITIES.name(), gravities)]);
        }
        None => recorder.run(variants.start, bodies),
    }
    recorder.swap(column::DELTA_ROTATIONS);
    zones::record_load(recorder, inputs, estimate);
}

/// Records a substep of all that belongs to no small island.
fn record_substep(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    variants: &Variants,
    substep: u32,
) {
    let counts = &inputs.feature_counts;
    let bodies = estimate.bodies(recorder);
    let extras = Extras::of(counts);
    if substep > 0 || variants.has_separate_start {
        recorder.run(variants.integrate_velocities, bodies);
    }
    // In the later substeps, integrating the velocities also applies the warm start.
    if substep == 0 {
        ConstraintPass::warm_start(extras).record(recorder, inputs, estimate);
        zones::record_pass(recorder, inputs, SolverPass::WarmStart, substep);
    }
    ConstraintPass::iterate(extras, SolverPass::Biased).record(recorder, inputs, estimate);
    zones::record_pass(recorder, inputs, SolverPass::Biased, substep);
    recorder.run(variants.integrate_positions, bodies);
    recorder.swap(column::DELTA_ROTATIONS);
    ConstraintPass::iterate(extras, SolverPass::Relax).record(recorder, inputs, estimate);
    zones::record_pass(recorder, inputs, SolverPass::Relax, substep);
    if inputs.plan.has_loose_constraints && counts.sums_friction() && estimate.expects_pairs {
        recorder.run_at(SUM_FRICTION, estimate.rows(recorder), substep);
    }
    if inputs.plan.has_loose_constraints && measures_plain_joints(counts) {
        recorder.run_at(JOINTS_SUM_FORCE, estimate.joints(recorder), substep);
    }
}

/// Records every substep of the small islands. This comes after the other substeps, whose kernels that sum impulses go
/// over all the rows, and so have to be overwritten for these.
fn record_islands(recorder: &mut Recorder<'_>, estimate: &SizeEstimate, variants: &Variants) {
    let groups = Size::Groups(estimate.groups(recorder, ISLAND_FAMILY));
    // The islands' rotations go to the side of the ping-pong pair that has the other bodies' last ones.
    recorder.swap(column::DELTA_ROTATIONS);
    recorder.run_with(variants.islands, groups, Launch { index: 0, mode: variants.has_separate_start.into() }, &[]);
    recorder.swap(column::DELTA_ROTATIONS);
}

/// Applies the tick's rotations, stores the impulses for the next tick's warm start, applies restitution, and measures
/// the joints.
fn record_end(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, variants: &Variants) {
    let counts = &inputs.feature_counts;
    recorder.run(FINALIZE, estimate.bodies(recorder));
    // The impulse of a rebound is no guide to the next tick, so the impulses are stored before it is added.
    if estimate.expects_pairs {
        recorder.run(variants.store, estimate.rows(recorder));
    }
    if counts.has_restitution && estimate.expects_pairs {
        for _ in 0..RESTITUTION_PASSES {
            ConstraintPass::restitution().record(recorder, inputs, estimate);
            if inputs.plan.has_islands {
                ConstraintPass::restitution().record_groups(recorder, estimate, ISLAND_FAMILY);
            }
        }
    }
    if counts.has_joints() {
        zones::record_unload(recorder, inputs, estimate);
        recorder.run(variants.keep_joints, estimate.joints(recorder));
    }
    if counts.has_joint_extras || measures_plain_joints(counts) {
        recorder.run(variants.store_joints, estimate.joints(recorder));
    }
}
