//! Finds the islands, and puts to sleep those that have all been slow for long enough and are in balance.

use super::{Forecast, Needs, Plan};
use crate::gpu::{Column, Kernel, Recorder};
use crate::schema::tables::Table;
use crate::schema::{ISLAND_PERIOD, Trend};

const JOIN: Kernel = Kernel::new("islands/join");
const VOTE: Kernel = Kernel::new("islands/vote");
const SLEEP: Kernel = Kernel::new("islands/sleep");
const JOINTS: Kernel = Kernel::new("islands/joints");
pub const KERNELS: &[Kernel] = &[JOIN, JOINTS, VOTE, SLEEP];
pub const COLUMNS: &[(Table, Column)] = &[(Table::Trends, Column::lasting::<Trend>("trends"))];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if needs.has_sleepers {
        kernels.extend([JOIN, VOTE, SLEEP]);
        kernels.extend(needs.census.has_joints().then_some(JOINTS));
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    let is_due =
        plan.params.number % ISLAND_PERIOD == ISLAND_PERIOD - 1 || plan.census.has_drowsy || plan.census.is_batch;
    if plan.params.may_sleep == 1 && is_due {
        recorder.run(JOIN, forecast.rows(recorder));
        if plan.census.has_joints() {
            recorder.run(JOINTS, forecast.joints(recorder));
        }
        recorder.run(VOTE, forecast.bodies(recorder));
        recorder.run(SLEEP, forecast.bodies(recorder));
    }
}
