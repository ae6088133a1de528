//! The soft-step solver: Gauss-Seidel across the colours, and Jacobi for what has none. Each colour's joints
//! go just before its contacts.

use super::{Forecast, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size, Switch};
use crate::layout::{
    self, COLOR_COUNT, COLOR_SIZES, CROWDED_BODIES, GEAR_LANES, JOINT_SIZES, Launch, PASS_PUSH, PASS_RELAX, UNCOLORED,
};
use crate::state::Table;

const START: Kernel = Kernel::new("solve/start");
const PREPARE: Kernel = Kernel::new("solve/prepare");
const ACCELERATE: Kernel = Kernel::new("solve/accelerate");
const ADVANCE: Kernel = Kernel::new("solve/advance");
const ARRIVE: Kernel = Kernel::new("solve/arrive");
const MERGE: Kernel = Kernel::new("solve/merge");
const BOUNCE: Kernel = Kernel::new("solve/bounce");
const STORE: Kernel = Kernel::new("solve/store");
const PREPARE_JOINTS: Kernel = Kernel::new("joints/prepare");
const CROWD: Kernel = Kernel::new("joints/crowd");
const GEARS: Kernel = Kernel::new("joints/gears");
const KEEP_JOINTS: Kernel = Kernel::new("joints/keep");
const STORE_JOINTS: Kernel = Kernel::new("joints/store");
const SCHEDULES: [&str; 2] = ["solve/jacobi", "solve/gauss_seidel"];

const DISPLACEMENTS: [Column; 2] = Column::relay::<layout::Displacement>("displacements", "spare_displacements");
const FREE_VELOCITIES: [Column; 2] = Column::relay::<layout::Twist>("free_velocities", "spare_free_velocities");
const IMPULSES: [Column; 2] = Column::relay::<layout::Impulses>("impulses", "spare_impulses");
const PULLS: [Column; 2] = Column::relay::<layout::Pull>("pulls", "spare_pulls");

pub const COLUMNS: &[(Table, Column)] = &[
    // What a static body has here is zero.
    (Table::Bodies, Column::scratch::<layout::Inertia>("inertias").as_sheet().cleared()),
    (Table::Bodies, Column::scratch::<layout::Integration>("integrations").as_sheet().cleared()),
    (Table::Bodies, DISPLACEMENTS[0].cleared()),
    (Table::Bodies, DISPLACEMENTS[1].cleared()),
    (Table::Bodies, FREE_VELOCITIES[0]),
    (Table::Bodies, FREE_VELOCITIES[1]),
    (Table::Bodies, Column::scratch::<layout::VelocitySum>("velocity_sums")),
    (Table::Manifolds, Column::scratch::<layout::Row>("rows").as_sheet()),
    (Table::Manifolds, IMPULSES[0]),
    (Table::Manifolds, IMPULSES[1]),
    (Table::Extras, Column::scratch::<layout::Extras>("extras")),
    (Table::Control, Column::scratch::<[f32; 4]>("gravities")),
    (Table::Joints, PULLS[0]),
    (Table::Joints, PULLS[1]),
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
        let files = [("solve/warm_start", "joints/warm_start", true), ("solve/iterate", "joints/iterate", false)];
        files.map(|(contacts, joints, is_warm_start)| Self {
            contacts: Kernel::new(contacts).switched(Switch::Extras, contact_extras),
            joints: Some([
                Kernel::new(joints).switched(Switch::Extras, joint_extras),
                GEARS.switched(Switch::WarmStart, is_warm_start),
            ]),
        })
    }
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![ADVANCE, ARRIVE, MERGE, CROWD, KEEP_JOINTS];
    kernels.extend(
        [START, PREPARE, ACCELERATE, STORE, PREPARE_JOINTS, STORE_JOINTS]
            .iter()
            .flat_map(|kernel| kernel.variants(Switch::Extras)),
    );
    let passes = [&Pass::both(false, false)[..], &Pass::both(true, true), &[Pass::BOUNCE]].concat();
    for kernel in passes.into_iter().flat_map(|pass| pass.joints.into_iter().flatten().chain([pass.contacts])) {
        let scheduled = SCHEDULES.map(|schedule| kernel.joined(schedule));
        if !kernels.contains(&scheduled[0]) {
            kernels.extend(scheduled);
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
    let [warm_start, iterate] = Pass::both(census.has_extras, census.has_joint_extras);
    let (bodies, rows, joints) = (forecast.bodies(recorder), forecast.rows(recorder), forecast.joints(recorder));

    let gravities = Vec::from_iter(plan.gravities.iter().map(|table| ("gravities", table)));
    recorder.run_with(START.switched(Switch::Extras, plan.gravities.is_some()), bodies, Launch::default(), &gravities);
    recorder.run(PREPARE.switched(Switch::Extras, census.has_extras), rows);
    if census.joint_slots > 0 {
        recorder.run(PREPARE_JOINTS.switched(Switch::Extras, census.has_joint_extras), joints);
    }
    [DISPLACEMENTS, FREE_VELOCITIES, IMPULSES, PULLS].iter().for_each(|[relay, _]| recorder.hand_over(relay.name));
    for lane in [UNCOLORED, GEAR_LANES + UNCOLORED] {
        lane_size(recorder, plan, forecast, lane).into_iter().for_each(|size| recorder.run_at(CROWD, size, lane));
    }
    for substep in 0..plan.substeps {
        before_substep(recorder, plan, forecast, substep);
        recorder.run(ACCELERATE.switched(Switch::Extras, census.has_particles), bodies);
        recorder.hand_over(FREE_VELOCITIES[0].name);
        if substep == 0 {
            sweep(recorder, plan, forecast, warm_start, 0);
        }
        sweep(recorder, plan, forecast, iterate, PASS_PUSH);
        recorder.run(ADVANCE, bodies);
        recorder.hand_over(DISPLACEMENTS[0].name);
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
    if census.has_joint_extras || census.reported_joints > 0 {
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
    let run = |recorder: &mut Recorder<'_>, schedule, color| {
        for (kernel, index) in pass.joints.into_iter().flatten().zip([color, GEAR_LANES + color]) {
            if let Some(size) = lane_size(recorder, plan, forecast, index) {
                recorder.run_with(kernel.joined(schedule), size, Launch { index, mode }, &[]);
            }
        }
        let size = forecast.size(recorder, COLOR_SIZES + color, Table::Manifolds, 0.25);
        recorder.run_with(pass.contacts.joined(schedule), size, Launch { index: color, mode }, &[]);
    };
    let [jacobi, gauss_seidel] = SCHEDULES;
    run(recorder, jacobi, UNCOLORED);
    recorder.run(MERGE, forecast.size(recorder, CROWDED_BODIES, Table::Bodies, 0.25));
    (0..COLOR_COUNT).for_each(|color| run(recorder, gauss_seidel, color));
    recorder.hand_over(IMPULSES[0].name);
    if pass.joints.is_some() {
        recorder.hand_over(PULLS[0].name);
    }
}
