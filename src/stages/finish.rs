//! Moves the bodies to where the solver took them, writes the report, and takes their hash.

use super::{Forecast, Needs, Plan};
use crate::gpu::{Column, Kernel, Recorder, Size};
use crate::schema::tables::Table;

const BODIES: Kernel = Kernel::new("finish/bodies");
const DIGEST: Kernel = Kernel::new("finish/digest");
pub const KERNELS: &[Kernel] = &[BODIES, DIGEST];
pub const COLUMNS: &[(Table, Column)] = &[(Table::Digests, Column::lasting::<u64>("digests"))];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.is_hashed { vec![BODIES, DIGEST] } else { vec![BODIES] }
}

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    recorder.run(BODIES, forecast.bodies(recorder));
    record_hash(recorder, plan, forecast);
}

pub fn record_hash(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    if plan.params.is_hashed == 1 {
        let listed = forecast.bodies(recorder);
        recorder.run(DIGEST, if plan.params.rehash == 1 { Size::Items(plan.params.body_slots) } else { listed });
    }
}
