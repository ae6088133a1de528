//! The soft-step solver: Gauss-Seidel across the colours, and Jacobi for what has none. Each colour's joints
//! go just before its contacts.

use super::{Forecast, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size, Switch};
use crate::layout::{
    self, COLOR_COUNT, COLOR_SIZES, CROWDED_BODIES, GEAR_LANES, JOINT_SIZES, LAST_TURN, Launch, PASS_PUSH, PASS_RELAX,
    UNCOLORED,
};
use crate::model::Census;
use crate::state::Table;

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

const SWIVELS: [Column; 2] = Column::relay::<layout::Swivel>("swivels", "spare_swivels");

pub const COLUMNS: &[(Table, Column)] = &[
    // What a static body has here is zero.
    (Table::Bodies, Column::scratch::<layout::Inertia>("inertias").as_sheet().cleared()),
    (Table::Bodies, Column::scratch::<layout::Outset>("outsets").as_sheet().cleared()),
    (Table::Bodies, Column::scratch::<layout::Drift>("drifts").cleared()),
    (Table::Bodies, SWIVELS[0].cleared()),
    (Table::Bodies, SWIVELS[1].cleared()),
    (Table::Bodies, Column::scratch::<layout::VelocitySum>("velocity_sums")),
    (Table::Manifolds, Column::scratch::<layout::Row>("rows").as_sheet()),
    (Table::Manifolds, Column::scratch::<layout::Impulses>("impulses")),
    (Table::Extras, Column::scratch::<layout::Extras>("extras")),
    (Table::Control, Column::scratch::<[f32; 4]>("gravities")),
    (Table::Joints, Column::scratch::<layout::Pull>("pulls")),
    (Table::Joints, Column::scratch::<u32>("joint_places")),
];

/// How much of a world's joints is compiled in.
#[derive(Clone, Copy, PartialEq)]
enum Joints {
    Plain,
    /// Plain balls and sockets that are reported.
    Measured,
    Any,
}

impl Joints {
    const ALL: [Self; 3] = [Self::Plain, Self::Measured, Self::Any];

    fn of(census: &Census) -> Self {
        match (census.has_joint_extras, census.reported_joints) {
            (true, _) => Self::Any,
            (false, 0) => Self::Plain,
            (false, _) => Self::Measured,
        }
    }

    fn variant(self, kernel: Kernel) -> Kernel {
        kernel.switched(Switch::Extras, self == Self::Any).switched(Switch::Measured, self != Self::Plain)
    }
}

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
    fn both(contact_extras: bool, joints: Joints) -> [Self; 2] {
        let warm_start = Self {
            contacts: WARM_START.switched(Switch::Extras, contact_extras),
            joints: Some([
                WARM_START_JOINTS.switched(Switch::Extras, joints == Joints::Any),
                GEARS.switched(Switch::WarmStart, true),
            ]),
        };
        let contacts = ITERATE.switched(Switch::Extras, contact_extras);
        [warm_start, Self { contacts, joints: Some([joints.variant(ITERATE_JOINTS), GEARS]) }]
    }
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![ADVANCE, ARRIVE, MERGE, CROWD, KEEP_JOINTS];
    kernels.extend(
        [START.variants(Switch::Tumbles), ACCELERATE.variants(Switch::Tumbles)]
            .as_flattened()
            .iter()
            .chain(&[PREPARE, STORE, STORE_JOINTS])
            .flat_map(|kernel| kernel.variants(Switch::Extras)),
    );
    kernels.extend(Joints::ALL.map(|joints| joints.variant(PREPARE_JOINTS)));
    let passes =
        Joints::ALL.into_iter().flat_map(|joints| Pass::both(joints == Joints::Any, joints)).chain([Pass::BOUNCE]);
    for Pass { contacts, joints } in passes {
        let scheduled = joints
            .into_iter()
            .flatten()
            .chain([contacts])
            .flat_map(|kernel| SCHEDULES.map(|schedule| kernel.joined(schedule)));
        for kernel in scheduled.chain([contacts.joined(SCHEDULES[1]).switched(Switch::InTurn, true)]) {
            if !kernels.contains(&kernel) {
                kernels.push(kernel);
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
    let [warm_start, iterate] = Pass::both(census.has_extras, Joints::of(census));
    let (bodies, rows, joints) = (forecast.bodies(recorder), forecast.rows(recorder), forecast.joints(recorder));

    let gravities = Vec::from_iter(plan.gravities.iter().map(|table| ("gravities", table)));
    let [start, accelerate] = [START, ACCELERATE].map(|kernel| kernel.switched(Switch::Tumbles, census.has_tumblers));
    let starts_apart = census.has_particles || plan.gravities.is_some();
    recorder.run(PREPARE.switched(Switch::Extras, census.has_extras || census.has_restitution), rows);
    recorder.run_with(start.switched(Switch::Extras, starts_apart), bodies, Launch::default(), &gravities);
    recorder.hand_over(SWIVELS[0].name);
    if census.joint_slots > 0 {
        recorder.run(Joints::of(census).variant(PREPARE_JOINTS), joints);
    }
    for lane in [UNCOLORED, GEAR_LANES + UNCOLORED] {
        lane_size(recorder, plan, forecast, lane).into_iter().for_each(|size| recorder.run_at(CROWD, size, lane));
    }
    for substep in 0..plan.substeps {
        before_substep(recorder, plan, forecast, substep);
        if substep > 0 || starts_apart {
            recorder.run(accelerate.switched(Switch::Extras, census.has_particles), bodies);
        }
        if substep == 0 {
            sweep(recorder, plan, forecast, warm_start, 0);
        }
        sweep(recorder, plan, forecast, iterate, PASS_PUSH);
        recorder.run(ADVANCE, bodies);
        recorder.hand_over(SWIVELS[0].name);
        sweep(recorder, plan, forecast, iterate, PASS_RELAX);
    }
    recorder.run(ARRIVE, bodies);
    if census.has_restitution {
        sweep(recorder, plan, forecast, Pass::BOUNCE, 0);
    }
    recorder.run(STORE.switched(Switch::Extras, census.has_extras), rows);
    if census.has_joints() {
        recorder.run(KEEP_JOINTS, joints);
    }
    if Joints::of(census) != Joints::Plain {
        recorder.run(STORE_JOINTS.switched(Switch::Extras, census.has_joint_extras), joints);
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
