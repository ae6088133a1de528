//! Applies force fields, kill regions and lifetimes to bodies.
//!
//! Each body is tested against every field, which is a long loop. So both kernels get an invocation for each body, and
//! are never sized by an estimate, which could give one invocation many bodies.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::{Counter, FieldPass};

const WAKE_REQUESTS: Kernel = Kernel::new("fields/wake_requests");
const APPLY: Kernel = Kernel::new("fields/apply");

pub fn kernels() -> Vec<Kernel> {
    vec![WAKE_REQUESTS, APPLY]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.has_fields { kernels() } else { Vec::new() }
}

/// Asks the sleepers within a field that has changed to wake.
pub fn record_wake_requests(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let Some(fields) = &inputs.fields else { return };
    if inputs.has_changed_fields && inputs.has_sleepers() {
        let body_slots = Size::Items(inputs.params.body_slots);
        recorder.run_with(WAKE_REQUESTS, body_slots, Launch::default(), &[("fields", fields)]);
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    apply(recorder, inputs, FieldPass::Apply);
}

/// Takes back the forces that `record` added, in a tick that is skipped. Explosions and removals stand.
pub fn record_undo(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    apply(recorder, inputs, FieldPass::UndoForces);
}

fn apply(recorder: &mut Recorder<'_>, inputs: &TickInputs, pass: FieldPass) {
    if let Some(fields) = &inputs.fields {
        let launch = Launch { index: 0, mode: pass.code() };
        update_dispatch_sizes(recorder);
        recorder.run_with(APPLY, Counter::AllListedBodies.indirect(), launch, &[("fields", fields)]);
    }
}
