//! The soft-step solver: Gauss-Seidel across the colours, and Jacobi for what has none. Each colour's joints
//! go just before its contacts.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size, Tuning};
use crate::model::FeatureCounts;
use crate::schema::tables::Table;
use crate::schema::{COLOR_COUNT, Counter, GEAR_BUCKETS, JOINT_BUCKETS, LAST_TURN, SolverPass, UNCOLORED, switch};

const START: Kernel = Kernel::new("solve/start");
const PREPARE: Kernel = Kernel::new("solve/prepare");
const ACCELERATE: Kernel = Kernel::new("solve/integrate_velocities");
const ADVANCE: Kernel = Kernel::new("solve/integrate_positions");
const ARRIVE: Kernel = Kernel::new("solve/finalize");
const MERGE: Kernel = Kernel::new("solve/merge");
const WARM_START: Kernel = Kernel::new("solve/warm_start").switched(switch::WARM_START, true);
const ITERATE: Kernel = Kernel::new("solve/iterate");
const BOUNCE: Kernel = Kernel::new("solve/restitution");
const STORE: Kernel = Kernel::new("solve/store");
const SUM_FRICTION: Kernel = Kernel::new("solve/sum_friction");
const SUM_JOINT_FORCES: Kernel = Kernel::new("joints/sum_force");
const PREPARE_JOINTS: Kernel = Kernel::new("joints/prepare");
const CROWD: Kernel = Kernel::new("joints/jacobi");
const WARM_START_JOINTS: Kernel = Kernel::new("joints/warm_start");
const ITERATE_JOINTS: Kernel = Kernel::new("joints/iterate");
const GEARS: Kernel = Kernel::new("joints/gears");
const KEEP_JOINTS: Kernel = Kernel::new("joints/keep");
const STORE_JOINTS: Kernel = Kernel::new("joints/store");
const SCHEDULES: [&str; 2] = ["solve/jacobi", "solve/gauss_seidel"];

/// What a new shape is expected to add to each colour.
const ROWS_PER_SHAPE: f32 = 0.25;

/// How often the rebounds are swept. A body that lands on several manifolds at once needs more than one pass.
const BOUNCE_PASSES: u32 = 3;

/// What one pass runs for each kind of constraint.
#[derive(Clone, Copy)]
struct Pass {
    contacts: Kernel,
    /// For joints, and for gears.
    joints: Option<[Kernel; 2]>,
}

impl Pass {
    const BOUNCE: Self = Self { contacts: BOUNCE, joints: None };

    /// The warm start, and the pass that pushes or relaxes.
    fn both(contact_extras: bool, joint_extras: bool) -> [Self; 2] {
        let warm_start = Self {
            contacts: WARM_START.switched(switch::CONTACT_EXTRAS, contact_extras),
            joints: Some([
                WARM_START_JOINTS.switched(switch::JOINT_EXTRAS, joint_extras),
                GEARS.switched(switch::WARM_START, true),
            ]),
        };
        let iterate = Self {
            contacts: ITERATE.switched(switch::CONTACT_EXTRAS, contact_extras),
            joints: Some([ITERATE_JOINTS.switched(switch::JOINT_EXTRAS, joint_extras), GEARS]),
        };
        [warm_start, iterate]
    }

    /// The variants of its kernel for contacts that `sweep` can choose.
    fn contact_kernels(self, tuning: Tuning) -> Vec<Kernel> {
        let [jacobi, gauss_seidel] = SCHEDULES.map(|schedule| self.contacts.joined(schedule));
        let mut kernels = vec![jacobi, gauss_seidel.switched(switch::IN_TURN, true)];
        kernels.extend(tuning.is_software.then_some(gauss_seidel));
        kernels
    }
}

/// The kernels that act on one body or one row at a time, as a world's contents choose them.
struct Variants {
    start: Kernel,
    accelerate: Kernel,
    prepare: Kernel,
    store: Kernel,
    prepare_joints: Kernel,
    store_joints: Kernel,
    /// Whether something has to come between `start` and the first substep, which it otherwise begins.
    starts_apart: bool,
}

impl Variants {
    fn of(feature_counts: &FeatureCounts) -> Self {
        let starts_apart = feature_counts.has_particles || feature_counts.has_gravities;
        Self {
            start: START
                .switched(switch::TUMBLES, feature_counts.has_tumblers)
                .switched(switch::SEPARATE_START, starts_apart),
            accelerate: ACCELERATE
                .switched(switch::TUMBLES, feature_counts.has_tumblers)
                .switched(switch::PARTICLE_COUPLING, feature_counts.has_particles),
            prepare: PREPARE
                .switched(switch::CONTACT_EXTRAS, feature_counts.has_extras || feature_counts.has_restitution),
            store: STORE.switched(switch::CONTACT_EXTRAS, feature_counts.has_extras),
            prepare_joints: PREPARE_JOINTS.switched(switch::JOINT_EXTRAS, feature_counts.has_joint_extras),
            store_joints: STORE_JOINTS.switched(switch::JOINT_EXTRAS, feature_counts.has_joint_extras),
            starts_apart,
        }
    }
}

/// Whether plain balls and sockets are measured, which they are only for the host. Other joints always are.
fn measures_plain_joints(feature_counts: &FeatureCounts) -> bool {
    feature_counts.has_joints()
        && !feature_counts.has_joint_extras
        && (feature_counts.reported_joints > 0 || feature_counts.is_observed)
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![ADVANCE, ARRIVE, MERGE, CROWD, KEEP_JOINTS, SUM_FRICTION, SUM_JOINT_FORCES];
    for start in START.variants(switch::TUMBLES) {
        kernels.extend(start.variants(switch::SEPARATE_START));
    }
    for integrate_velocities in ACCELERATE.variants(switch::TUMBLES) {
        kernels.extend(integrate_velocities.variants(switch::PARTICLE_COUPLING));
    }
    for kernel in [PREPARE, STORE] {
        kernels.extend(kernel.variants(switch::CONTACT_EXTRAS));
    }
    for kernel in [PREPARE_JOINTS, STORE_JOINTS] {
        kernels.extend(kernel.variants(switch::JOINT_EXTRAS));
    }
    for pass in [Pass::both(false, false), Pass::both(true, true)].into_iter().flatten().chain([Pass::BOUNCE]) {
        let for_joints = pass.joints.into_iter().flatten();
        let scheduled = for_joints.flat_map(|kernel| SCHEDULES.map(|schedule| kernel.joined(schedule)));
        for kernel in scheduled.chain(pass.contact_kernels(Tuning::SOFTWARE)) {
            if !kernels.contains(&kernel) {
                kernels.push(kernel);
            }
        }
    }
    kernels
}

pub fn needed(Needs { feature_counts, tuning, .. }: &Needs) -> Vec<Kernel> {
    let variants = Variants::of(feature_counts);
    let mut kernels = vec![variants.prepare, variants.store, ADVANCE, ARRIVE, MERGE];
    // Whether a body tumbles depends on its proportions, and is not known until it has been weighed.
    kernels.extend(variants.start.variants(switch::TUMBLES));
    kernels.extend(variants.accelerate.variants(switch::TUMBLES));
    kernels.extend(feature_counts.has_streams.then_some(SUM_FRICTION));
    if feature_counts.joint_slots > 0 {
        kernels.extend([variants.prepare_joints, variants.store_joints, KEEP_JOINTS]);
        kernels.extend(measures_plain_joints(feature_counts).then_some(SUM_JOINT_FORCES));
    }
    let passes = Pass::both(feature_counts.has_extras, feature_counts.has_joint_extras);
    for pass in passes.into_iter().chain(feature_counts.has_restitution.then_some(Pass::BOUNCE)) {
        kernels.extend(pass.contact_kernels(*tuning));
        let Some([joints, gears]) = pass.joints else { continue };
        for lane in (0..JOINT_BUCKETS).filter(|&lane| feature_counts.joint_buckets[lane as usize] > 0) {
            let kernel = if lane < GEAR_BUCKETS { joints } else { gears };
            let [jacobi, gauss_seidel] = SCHEDULES;
            if lane % GEAR_BUCKETS == UNCOLORED {
                kernels.extend([kernel.joined(jacobi), CROWD]);
            } else {
                kernels.push(kernel.joined(gauss_seidel));
            }
        }
    }
    kernels
}

/// `before_substep` is given each substep's index, and may push the bodies.
pub fn record(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    before_substep: fn(&mut Recorder<'_>, &TickInputs, &SizeEstimate, u32),
) {
    let feature_counts = &inputs.feature_counts;
    let variants = Variants::of(feature_counts);
    let [warm_start, iterate] = Pass::both(feature_counts.has_extras, feature_counts.has_joint_extras);
    let (bodies, rows, joints) = (estimate.bodies(recorder), estimate.rows(recorder), estimate.joints(recorder));

    let gravities = Vec::from_iter(inputs.gravities.iter().map(|table| ("gravities", table)));
    recorder.run(variants.prepare, rows);
    recorder.run_with(variants.start, bodies, Launch::default(), &gravities);
    recorder.swap(crate::schema::column::DELTA_ROTATIONS);
    if feature_counts.joint_slots > 0 {
        recorder.run(variants.prepare_joints, joints);
    }
    for lane in [UNCOLORED, GEAR_BUCKETS + UNCOLORED] {
        lane_size(recorder, inputs, estimate, lane).into_iter().for_each(|size| recorder.run_at(CROWD, size, lane));
    }
    for substep in 0..inputs.substeps {
        before_substep(recorder, inputs, estimate, substep);
        if substep > 0 || variants.starts_apart {
            recorder.run(variants.accelerate, bodies);
        }
        if substep == 0 {
            sweep(recorder, inputs, estimate, warm_start, 0);
        }
        sweep(recorder, inputs, estimate, iterate, SolverPass::Biased.code());
        recorder.run(ADVANCE, bodies);
        recorder.swap(crate::schema::column::DELTA_ROTATIONS);
        sweep(recorder, inputs, estimate, iterate, SolverPass::Relax.code());
        if feature_counts.has_streams {
            recorder.run_at(SUM_FRICTION, rows, substep);
        }
        if measures_plain_joints(feature_counts) {
            recorder.run_at(SUM_JOINT_FORCES, joints, substep);
        }
    }
    recorder.run(ARRIVE, bodies);
    // A bounce is no guide to the next tick, so the warm start is stored first.
    recorder.run(variants.store, rows);
    if feature_counts.has_restitution {
        for _ in 0..BOUNCE_PASSES {
            sweep(recorder, inputs, estimate, Pass::BOUNCE, 0);
        }
    }
    if feature_counts.has_joints() {
        recorder.run(KEEP_JOINTS, joints);
    }
    if feature_counts.has_joint_extras || measures_plain_joints(feature_counts) {
        recorder.run(variants.store_joints, joints);
    }
}

/// None for a lane that holds no joint. The host colours joints, so it knows.
fn lane_size(recorder: &Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, lane: u32) -> Option<Size> {
    let estimate = SizeEstimate { new_shapes: estimate.edited_joints, ..*estimate };
    (inputs.feature_counts.joint_buckets[lane as usize] > 0)
        .then(|| estimate.size(recorder, Counter::JointSizes(lane), Table::Joints, 1.0))
}

/// One pass over every constraint. Those without a colour go first, so that the more exact have the last word.
fn sweep(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, pass: Pass, mode: u32) {
    let lanes = |color| pass.joints.into_iter().flatten().zip([color, GEAR_BUCKETS + color]);
    let run = |recorder: &mut Recorder<'_>, schedule, first, last| {
        for (kernel, index) in lanes(first) {
            if let Some(size) = lane_size(recorder, inputs, estimate, index) {
                recorder.run_with(kernel.joined(schedule), size, Launch { index, mode }, &[]);
            }
        }
        let size = if first < last {
            Size::Groups(1)
        } else {
            estimate.size(recorder, Counter::ColorSizes(first), Table::Manifolds, ROWS_PER_SHAPE)
        };
        // A GPU's compiler might round two variants differently, so there no guess may choose between them. A software
        // driver does not, and is a fifth faster without the barrier.
        let in_turn = if recorder.gpu.tuning.is_software { first < last } else { first < UNCOLORED };
        let kernel = pass.contacts.joined(schedule).switched(switch::IN_TURN, in_turn);
        recorder.run_with(kernel, size, Launch { index: first + LAST_TURN * last, mode }, &[]);
    };
    let [jacobi, gauss_seidel] = SCHEDULES;
    run(recorder, jacobi, UNCOLORED, UNCOLORED);
    recorder.run(MERGE, estimate.size(recorder, Counter::JacobiBodies, Table::Bodies, 0.25));
    let mut first = 0;
    for (color, next) in (0..COLOR_COUNT).zip(1..) {
        let is_short = |color| estimate.is_short(recorder, Counter::ColorSizes(color), ROWS_PER_SHAPE);
        let has_no_joints = lanes(next).all(|(_, lane)| inputs.feature_counts.joint_buckets[lane as usize] == 0);
        if !(next < COLOR_COUNT && has_no_joints && [color, next].into_iter().all(is_short)) {
            run(recorder, gauss_seidel, first, color);
            first = next;
        }
    }
}
