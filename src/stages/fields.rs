//! Force fields, kill boxes and lifetimes.

use super::{Forecast, Needs, Plan};
use crate::gpu::{Kernel, Recorder, Size};
use crate::schema::Launch;

const ALARMS: Kernel = Kernel::new("fields/alarms");
const APPLY: Kernel = Kernel::new("fields/apply");
pub const KERNELS: &[Kernel] = &[ALARMS, APPLY];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.has_fields { KERNELS.to_vec() } else { Vec::new() }
}

/// An invocation loops over every field, so neither kernel leaves it many bodies to stride over.
pub fn record_alarms(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    if let Some(fields) = plan.fields.as_ref().filter(|_| plan.has_changed_fields && plan.has_sleepers()) {
        recorder.run_with(ALARMS, Size::Items(plan.params.body_slots), Launch::default(), &[("fields", fields)]);
    }
}

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    apply(recorder, plan, false);
}

/// Takes back the forces that `record` added, in a tick that is skipped. Explosions and removals stand.
pub fn record_undo(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    apply(recorder, plan, true);
}

fn apply(recorder: &mut Recorder<'_>, plan: &Plan, undoes: bool) {
    if let Some(fields) = &plan.fields {
        let launch = Launch { index: 0, mode: undoes.into() };
        super::count_launches(recorder);
        recorder.run_with(APPLY, Size::Counted(crate::schema::ALL_LISTED_BODIES), launch, &[("fields", fields)]);
    }
}
