//! The soft-step solver: Gauss-Seidel across the colours, and Jacobi for what has none. Each colour's joints
//! go just before its contacts.

use super::{Forecast, Needs, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size, Switch, Tuning};
use crate::model::Census;
use crate::schema::tables::Table;
use crate::schema::{
    self, COLOR_COUNT, COLOR_SIZES, CROWDED_BODIES, GEAR_LANES, JOINT_LANES, JOINT_SIZES, LAST_TURN, Launch, PASS_PUSH,
    PASS_RELAX, UNCOLORED,
};

const START: Kernel = Kernel::new("solve/start");
const PREPARE: Kernel = Kernel::new("solve/prepare");
const ACCELERATE: Kernel = Kernel::new("solve/accelerate");
const ADVANCE: Kernel = Kernel::new("solve/advance");
const ARRIVE: Kernel = Kernel::new("solve/arrive");
const MERGE: Kernel = Kernel::new("solve/merge");
const WARM_START: Kernel = Kernel::new("solve/warm_start").switched(Switch::WarmStart, true);
const ITERATE: Kernel = Kernel::new("solve/iterate");
const BOUNCE: Kernel = Kernel::new("solve/bounce");
const STORE: Kernel = Kernel::new("solve/store");
const SUM_FRICTION: Kernel = Kernel::new("solve/sum_friction");
const SUM_JOINT_FORCES: Kernel = Kernel::new("joints/sum_force");
const PREPARE_JOINTS: Kernel = Kernel::new("joints/prepare");
const CROWD: Kernel = Kernel::new("joints/crowd");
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

const SWIVELS: [Column; 2] = Column::relay::<schema::Swivel>("swivels", "spare_swivels");

pub const COLUMNS: &[(Table, Column)] = &[
    // What a static body has here is zero.
    (Table::Bodies, Column::scratch::<schema::Inertia>("inertias").as_sheet().cleared()),
    (Table::Bodies, Column::scratch::<schema::Outset>("outsets").as_sheet().cleared()),
    (Table::Bodies, Column::scratch::<schema::Drift>("drifts").cleared()),
    (Table::Bodies, SWIVELS[0].cleared()),
    (Table::Bodies, SWIVELS[1].cleared()),
    (Table::Bodies, Column::scratch::<schema::VelocitySum>("velocity_sums")),
    (Table::Manifolds, Column::scratch::<schema::Row>("rows").as_sheet()),
    (Table::Manifolds, Column::scratch::<schema::Impulses>("impulses")),
    (Table::Extras, Column::scratch::<schema::Extras>("extras")),
    (Table::Control, Column::scratch::<[f32; 4]>("gravities")),
    (Table::Joints, Column::scratch::<schema::Pull>("pulls")),
    (Table::Joints, Column::scratch::<u32>("joint_places")),
];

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
            contacts: WARM_START.switched(Switch::Extras, contact_extras),
            joints: Some([
                WARM_START_JOINTS.switched(Switch::Extras, joint_extras),
                GEARS.switched(Switch::WarmStart, true),
            ]),
        };
        let iterate = Self {
            contacts: ITERATE.switched(Switch::Extras, contact_extras),
            joints: Some([ITERATE_JOINTS.switched(Switch::Extras, joint_extras), GEARS]),
        };
        [warm_start, iterate]
    }

    /// The variants of its kernel for contacts that `sweep` can choose.
    fn contact_kernels(self, tuning: Tuning) -> Vec<Kernel> {
        let [jacobi, gauss_seidel] = SCHEDULES.map(|schedule| self.contacts.joined(schedule));
        let mut kernels = vec![jacobi, gauss_seidel.switched(Switch::InTurn, true)];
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
    fn of(census: &Census) -> Self {
        let starts_apart = census.has_particles || census.has_gravities;
        Self {
            start: START.switched(Switch::Tumbles, census.has_tumblers).switched(Switch::Extras, starts_apart),
            accelerate: ACCELERATE
                .switched(Switch::Tumbles, census.has_tumblers)
                .switched(Switch::Extras, census.has_particles),
            prepare: PREPARE.switched(Switch::Extras, census.has_extras || census.has_restitution),
            store: STORE.switched(Switch::Extras, census.has_extras),
            prepare_joints: PREPARE_JOINTS.switched(Switch::Extras, census.has_joint_extras),
            store_joints: STORE_JOINTS.switched(Switch::Extras, census.has_joint_extras),
            starts_apart,
        }
    }
}

/// Whether plain balls and sockets are measured, which they are only for the host. Other joints always are.
fn measures_plain_joints(census: &Census) -> bool {
    census.has_joints() && !census.has_joint_extras && (census.reported_joints > 0 || census.is_observed)
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![ADVANCE, ARRIVE, MERGE, CROWD, KEEP_JOINTS, SUM_FRICTION, SUM_JOINT_FORCES];
    let tumbling = [START.variants(Switch::Tumbles), ACCELERATE.variants(Switch::Tumbles)];
    for kernel in tumbling.into_iter().flatten().chain([PREPARE, STORE, PREPARE_JOINTS, STORE_JOINTS]) {
        kernels.extend(kernel.variants(Switch::Extras));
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

pub fn needed(Needs { census, tuning, .. }: &Needs) -> Vec<Kernel> {
    let variants = Variants::of(census);
    let mut kernels = vec![variants.prepare, variants.store, ADVANCE, ARRIVE, MERGE];
    // Whether a body tumbles depends on its proportions, and is not known until it has been weighed.
    kernels.extend(variants.start.variants(Switch::Tumbles));
    kernels.extend(variants.accelerate.variants(Switch::Tumbles));
    kernels.extend(census.has_streams.then_some(SUM_FRICTION));
    if census.joint_slots > 0 {
        kernels.extend([variants.prepare_joints, variants.store_joints, KEEP_JOINTS]);
        kernels.extend(measures_plain_joints(census).then_some(SUM_JOINT_FORCES));
    }
    let passes = Pass::both(census.has_extras, census.has_joint_extras);
    for pass in passes.into_iter().chain(census.has_restitution.then_some(Pass::BOUNCE)) {
        kernels.extend(pass.contact_kernels(*tuning));
        let Some([joints, gears]) = pass.joints else { continue };
        for lane in (0..JOINT_LANES).filter(|&lane| census.joint_lanes[lane as usize] > 0) {
            let kernel = if lane < GEAR_LANES { joints } else { gears };
            let [jacobi, gauss_seidel] = SCHEDULES;
            if lane % GEAR_LANES == UNCOLORED {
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
    plan: &Plan,
    forecast: &Forecast,
    before_substep: fn(&mut Recorder<'_>, &Plan, &Forecast, u32),
) {
    let census = &plan.census;
    let variants = Variants::of(census);
    let [warm_start, iterate] = Pass::both(census.has_extras, census.has_joint_extras);
    let (bodies, rows, joints) = (forecast.bodies(recorder), forecast.rows(recorder), forecast.joints(recorder));

    let gravities = Vec::from_iter(plan.gravities.iter().map(|table| ("gravities", table)));
    recorder.run(variants.prepare, rows);
    recorder.run_with(variants.start, bodies, Launch::default(), &gravities);
    recorder.hand_over(SWIVELS[0].name);
    if census.joint_slots > 0 {
        recorder.run(variants.prepare_joints, joints);
    }
    for lane in [UNCOLORED, GEAR_LANES + UNCOLORED] {
        lane_size(recorder, plan, forecast, lane).into_iter().for_each(|size| recorder.run_at(CROWD, size, lane));
    }
    for substep in 0..plan.substeps {
        before_substep(recorder, plan, forecast, substep);
        if substep > 0 || variants.starts_apart {
            recorder.run(variants.accelerate, bodies);
        }
        if substep == 0 {
            sweep(recorder, plan, forecast, warm_start, 0);
        }
        sweep(recorder, plan, forecast, iterate, PASS_PUSH);
        recorder.run(ADVANCE, bodies);
        recorder.hand_over(SWIVELS[0].name);
        sweep(recorder, plan, forecast, iterate, PASS_RELAX);
        if census.has_streams {
            recorder.run_at(SUM_FRICTION, rows, substep);
        }
        if measures_plain_joints(census) {
            recorder.run_at(SUM_JOINT_FORCES, joints, substep);
        }
    }
    recorder.run(ARRIVE, bodies);
    // A bounce is no guide to the next tick, so the warm start is stored first.
    recorder.run(variants.store, rows);
    if census.has_restitution {
        for _ in 0..BOUNCE_PASSES {
            sweep(recorder, plan, forecast, Pass::BOUNCE, 0);
        }
    }
    if census.has_joints() {
        recorder.run(KEEP_JOINTS, joints);
    }
    if census.has_joint_extras || measures_plain_joints(census) {
        recorder.run(variants.store_joints, joints);
    }
}

/// None for a lane that holds no joint. The host colours joints, so it knows.
fn lane_size(recorder: &Recorder<'_>, plan: &Plan, forecast: &Forecast, lane: u32) -> Option<Size> {
    let forecast = Forecast { new_shapes: forecast.edited_joints, ..*forecast };
    (plan.census.joint_lanes[lane as usize] > 0)
        .then(|| forecast.size(recorder, JOINT_SIZES + lane, Table::Joints, 1.0))
}

/// One pass over every constraint. Those without a colour go first, so that the more exact have the last word.
fn sweep(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast, pass: Pass, mode: u32) {
    let lanes = |color| pass.joints.into_iter().flatten().zip([color, GEAR_LANES + color]);
    let run = |recorder: &mut Recorder<'_>, schedule, first, last| {
        for (kernel, index) in lanes(first) {
            if let Some(size) = lane_size(recorder, plan, forecast, index) {
                recorder.run_with(kernel.joined(schedule), size, Launch { index, mode }, &[]);
            }
        }
        let size = if first < last {
            Size::Groups(1)
        } else {
            forecast.size(recorder, COLOR_SIZES + first, Table::Manifolds, ROWS_PER_SHAPE)
        };
        // A GPU's compiler might round two variants differently, so there no guess may choose between them. A software
        // driver does not, and is a fifth faster without the barrier.
        let in_turn = if recorder.gpu.tuning.is_software { first < last } else { first < UNCOLORED };
        let kernel = pass.contacts.joined(schedule).switched(Switch::InTurn, in_turn);
        recorder.run_with(kernel, size, Launch { index: first + LAST_TURN * last, mode }, &[]);
    };
    let [jacobi, gauss_seidel] = SCHEDULES;
    run(recorder, jacobi, UNCOLORED, UNCOLORED);
    recorder.run(MERGE, forecast.size(recorder, CROWDED_BODIES, Table::Bodies, 0.25));
    let mut first = 0;
    for (color, next) in (0..COLOR_COUNT).zip(1..) {
        let is_short = |color| forecast.is_short(recorder, COLOR_SIZES + color, ROWS_PER_SHAPE);
        let has_no_joints = lanes(next).all(|(_, lane)| plan.census.joint_lanes[lane as usize] == 0);
        if !(next < COLOR_COUNT && has_no_joints && [color, next].into_iter().all(is_short)) {
            run(recorder, gauss_seidel, first, color);
            first = next;
        }
    }
}
