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
const CATEGORIES: Kernel = Kernel::new("fields/categories");
const TAKE_PUSHES: Kernel = Kernel::new("fields/take_pushes");

pub fn kernels() -> Vec<Kernel> {
    vec![WAKE_REQUESTS, APPLY, CATEGORIES, TAKE_PUSHES]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let mut kernels = Vec::new();
    if needs.has_fields || counts.has_fractures {
        kernels.extend([WAKE_REQUESTS, APPLY]);
    }
    if counts.has_masked_fields {
        kernels.push(CATEGORIES);
    }
    if counts.has_blasts || counts.has_fractures || counts.has_anti_roll_bars {
        kernels.push(TAKE_PUSHES);
    }
    kernels
}

/// Asks the sleepers within a field that has changed to wake.
pub fn record_wake_requests(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let Some(fields) = &inputs.fields else { return };
    if inputs.has_changed_fields && inputs.has_sleepers() {
        let body_slots = Size::Items(inputs.params.body_slots);
        recorder.run_with(WAKE_REQUESTS, body_slots, Launch::default(), &[("fields", fields)]);
    }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.feature_counts.has_masked_fields {
        recorder.run_at(CATEGORIES, estimate.bodies(recorder), 0);
        recorder.run_at(CATEGORIES, estimate.shapes(recorder), 1);
    }
    apply(recorder, inputs, FieldPass::Apply);
}

/// Turns the impulses that blasts, pushed pieces and anti-roll bars have summed into forces.
pub fn record_pushes(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let counts = &inputs.feature_counts;
    if counts.has_blasts || counts.has_anti_roll_bars || (counts.has_fractures && inputs.uploads.has_edits()) {
        recorder.run(TAKE_PUSHES, estimate.bodies(recorder));
    }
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
