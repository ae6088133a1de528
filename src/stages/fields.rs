//! Force fields, kill boxes and lifetimes.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::Counter;

const WAKE_REQUESTS: Kernel = Kernel::new("fields/wake_requests");
const APPLY: Kernel = Kernel::new("fields/apply");
pub const KERNELS: &[Kernel] = &[WAKE_REQUESTS, APPLY];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.has_fields { KERNELS.to_vec() } else { Vec::new() }
}

/// An invocation loops over every field, so neither kernel leaves it many bodies to stride over.
pub fn record_wake_requests(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    if let Some(fields) = inputs.fields.as_ref().filter(|_| inputs.has_changed_fields && inputs.has_sleepers()) {
        recorder.run_with(
            WAKE_REQUESTS,
            Size::Items(inputs.params.body_slots),
            Launch::default(),
            &[("fields", fields)],
        );
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    apply(recorder, inputs, false);
}

/// Takes back the forces that `record` added, in a tick that is skipped. Explosions and removals stand.
pub fn record_undo(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    apply(recorder, inputs, true);
}

fn apply(recorder: &mut Recorder<'_>, inputs: &TickInputs, undoes: bool) {
    if let Some(fields) = &inputs.fields {
        let launch = Launch { index: 0, mode: undoes.into() };
        super::count_launches(recorder);
        recorder.run_with(APPLY, Counter::AllListedBodies.indirect(), launch, &[("fields", fields)]);
    }
}
