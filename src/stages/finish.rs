//! Moves the bodies to where the solver took them, writes the report, and takes their hash.

use super::{Forecast, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size};
use crate::state::Table;

const BODIES: Kernel = Kernel::new("finish/bodies");
const DIGEST: Kernel = Kernel::new("finish/digest");
pub const KERNELS: &[Kernel] = &[BODIES, DIGEST];
pub const COLUMNS: &[(Table, Column)] = &[(Table::Digests, Column::lasting::<u64>("digests"))];

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    let listed = forecast.bodies(recorder);
    recorder.run(BODIES, listed);
    if plan.params.is_hashed == 1 {
        recorder.run(DIGEST, if plan.params.rehash == 1 { Size::Items(plan.params.body_slots) } else { listed });
    }
}
