//! The soft-step solver: Gauss-Seidel across the colours, and Jacobi for what has none.

use super::{Forecast, Plan};
use crate::gpu::{Column, Kernel, Recorder, Switch};
use crate::layout::{self, COLOR_COUNT, COLOR_SIZES, CROWDED_BODIES, Launch, PASS_PUSH, PASS_RELAX, UNCOLORED};
use crate::state::Table;

const START: Kernel = Kernel::new("solve/start");
const ACCELERATE: Kernel = Kernel::new("solve/accelerate");
const ADVANCE: Kernel = Kernel::new("solve/advance");
const MERGE: Kernel = Kernel::new("solve/merge");
const BOUNCE: Kernel = Kernel::new("solve/bounce");
const SCHEDULES: [&str; 2] = ["solve/jacobi", "solve/gauss_seidel"];

pub const COLUMNS: &[(Table, Column)] = &[
    // What a static body has here is zero.
    (Table::Bodies, Column::scratch::<layout::Inertia>("inertias").as_sheet()),
    (Table::Bodies, Column::scratch::<layout::Integration>("integrations").as_sheet()),
    (Table::Bodies, Column::scratch::<layout::Twist>("displacements").as_sheet()),
    (Table::Bodies, Column::scratch::<layout::Twist>("free_velocities")),
    (Table::Bodies, Column::scratch::<layout::VelocitySum>("velocity_sums")),
    (Table::Manifolds, Column::scratch::<layout::Row>("rows").as_sheet()),
    (Table::Manifolds, Column::scratch::<layout::Impulses>("impulses")),
    (Table::Manifolds, Column::scratch::<layout::Extras>("extras")),
];

/// The kernels that come with and without the rows' extras.
fn row_kernels(has_extras: bool) -> [Kernel; 4] {
    ["solve/prepare", "solve/warm_start", "solve/iterate", "solve/store"]
        .map(|file| Kernel::new(file).switched(Switch::Extras, has_extras))
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![START, ACCELERATE, ADVANCE, MERGE];
    kernels.extend(SCHEDULES.map(|schedule| BOUNCE.joined(schedule)));
    for [prepare, warm_start, iterate, store] in [false, true].map(row_kernels) {
        kernels.extend([prepare, store]);
        kernels.extend(SCHEDULES.iter().flat_map(|schedule| [warm_start.joined(schedule), iterate.joined(schedule)]));
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    let [prepare, warm_start, iterate, store] = row_kernels(plan.census.has_extras);
    let bodies = forecast.bodies(recorder);
    let rows = forecast.rows(recorder);

    recorder.run(START, bodies);
    recorder.run(prepare, rows);
    for substep in 0..plan.substeps {
        recorder.run(ACCELERATE, bodies);
        if substep == 0 {
            sweep(recorder, forecast, warm_start, 0);
        }
        sweep(recorder, forecast, iterate, PASS_PUSH);
        recorder.run(ADVANCE, bodies);
        sweep(recorder, forecast, iterate, PASS_RELAX);
    }
    if plan.census.has_restitution {
        sweep(recorder, forecast, BOUNCE, 0);
    }
    recorder.run(store, rows);
}

/// One pass over every row. Those without a colour go first, so that the more exact have the last word.
fn sweep(recorder: &mut Recorder<'_>, forecast: &Forecast, pass: Kernel, mode: u32) {
    let [jacobi, gauss_seidel] = SCHEDULES.map(|schedule| pass.joined(schedule));
    let run = |recorder: &mut Recorder<'_>, kernel, index| {
        let size = forecast.size(recorder, COLOR_SIZES + index, Table::Manifolds, 0.25);
        recorder.run_with(kernel, size, Launch { index, mode }, &[]);
    };
    run(recorder, jacobi, UNCOLORED);
    recorder.run(MERGE, forecast.size(recorder, CROWDED_BODIES, Table::Bodies, 0.25));
    (0..COLOR_COUNT).for_each(|color| run(recorder, gauss_seidel, color));
}
