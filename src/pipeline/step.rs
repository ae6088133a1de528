//! The stages of a tick, in order.
//!
//! Stages are grouped into phases. A phase begins where the GPU checks that there is room for what it has counted, and
//! an attempt after a stall starts at the first stage of the phase that stalled.

use crate::base::error::Result;
use crate::gpu::{MeasuredPass, OldBuffers, Recorder};
use crate::schema::{PHASE_CONCAVE, PHASE_CONTACTS, PHASE_REPORT, PHASE_SEARCH, PHASE_START};
use crate::stages::{
    SizeEstimate, TickInputs, bounds, color, concave, continuous, control, edits, events, exchange, fields, finish,
    islands, narrow, overflow, pairs, particles, rays, solve, transforms, tree, wake,
};

struct Stage {
    /// The name in a tick's statistics. Stages of one name are added up there.
    name: &'static str,
    phase: u32,
    record: fn(&mut Recorder<'_>, &TickInputs, &SizeEstimate),
}

const STEP: &[Stage] = &[
    Stage { name: "edits", phase: PHASE_START, record: edits::record },
    Stage { name: "exchange", phase: PHASE_START, record: exchange::record },
    Stage { name: "fields", phase: PHASE_START, record: fields::record_wake_requests },
    Stage { name: "wake", phase: PHASE_START, record: wake::record_for_edits },
    Stage { name: "fields", phase: PHASE_START, record: fields::record },
    Stage { name: "bounds", phase: PHASE_START, record: bounds::record },
    Stage { name: "tree", phase: PHASE_START, record: tree::record },
    Stage { name: "rays", phase: PHASE_START, record: rays::record },
    Stage { name: "pairs", phase: PHASE_SEARCH, record: pairs::record },
    Stage { name: "axes", phase: PHASE_SEARCH, record: narrow::record_axes },
    Stage { name: "levels", phase: PHASE_CONCAVE, record: concave::record_triangle_contacts },
    Stage { name: "manifolds", phase: PHASE_CONTACTS, record: narrow::record_manifolds },
    Stage { name: "levels", phase: PHASE_CONTACTS, record: concave::record_manifolds },
    Stage { name: "continuous", phase: PHASE_CONTACTS, record: continuous::record_order },
    Stage { name: "wake", phase: PHASE_CONTACTS, record: wake::record_for_contacts },
    Stage { name: "transforms", phase: PHASE_CONTACTS, record: transforms::record_previous_poses },
    Stage { name: "color", phase: PHASE_CONTACTS, record: color::record },
    Stage { name: "particles", phase: PHASE_CONTACTS, record: particles::record_births },
    Stage { name: "solve", phase: PHASE_CONTACTS, record: solve_with_particles },
    Stage { name: "particles", phase: PHASE_CONTACTS, record: particles::record_deaths },
    Stage { name: "continuous", phase: PHASE_CONTACTS, record: continuous::record },
    Stage { name: "islands", phase: PHASE_CONTACTS, record: islands::record },
    Stage { name: "events", phase: PHASE_CONTACTS, record: events::record },
    Stage { name: "finish", phase: PHASE_CONTACTS, record: finish::record },
    Stage { name: "exchange", phase: PHASE_CONTACTS, record: exchange::record_observations },
];

/// What a skipped tick runs in place of the rest of [`STEP`], to leave a state that the next tick can start from. Each
/// of these stands in for its phase, and so runs only if that phase was left out.
const SKIP: &[Stage] = &[
    Stage { name: "overflow", phase: PHASE_SEARCH, record: overflow::record_shrink },
    Stage { name: "pairs", phase: PHASE_SEARCH, record: pairs::record_update },
    Stage { name: "fields", phase: PHASE_CONTACTS, record: fields::record_undo },
    Stage { name: "overflow", phase: PHASE_CONTACTS, record: overflow::record_pairs },
    Stage { name: "wake", phase: PHASE_CONTACTS, record: wake::record_for_contacts },
    Stage { name: "transforms", phase: PHASE_CONTACTS, record: transforms::record_previous_poses },
    Stage { name: "particles", phase: PHASE_CONTACTS, record: particles::record_births },
    Stage { name: "particles", phase: PHASE_CONTACTS, record: particles::record_deaths },
    Stage { name: "overflow", phase: PHASE_CONTACTS, record: overflow::record_bodies },
    // The solver would have zeroed the loads, and the inertia of each body that has become static.
    Stage { name: "overflow", phase: PHASE_CONTACTS, record: |recorder, _, _| control::clear_columns(recorder) },
    Stage { name: "finish", phase: PHASE_CONTACTS, record: finish::record_hash },
    Stage { name: "exchange", phase: PHASE_CONTACTS, record: exchange::record_observations },
];

/// Frees the room of the pairs that end in the tick. It opens a phase for which the device has refused more room.
const RECLAIM: Stage = Stage { name: "overflow", phase: PHASE_SEARCH, record: overflow::record_reclaim };
/// Makes the next tick due, or stalls if the report does not fit.
const END: Stage = Stage { name: "finish", phase: PHASE_REPORT, record: control::end };

/// The stages of one attempt at a tick, from the phase that it starts at.
fn stages_of(inputs: &TickInputs) -> Vec<&'static Stage> {
    let first_phase = inputs.params.phase;
    let first_skipped = inputs.skipped_at.map_or(PHASE_REPORT, overflow::SkipPoint::phase);
    let mut stages = Vec::new();
    if inputs.reclaims_in == Some(first_phase) && first_phase < first_skipped {
        stages.push(&RECLAIM);
    }
    stages.extend(STEP.iter().filter(|stage| (first_phase..first_skipped).contains(&stage.phase)));
    // A skipped tick that has stalled only for its report has run these already.
    if first_phase <= first_skipped {
        stages.extend(SKIP.iter().filter(|stage| stage.phase >= first_skipped));
    }
    stages.push(&END);
    stages
}

/// No stage imports another, so the particles' substeps are handed to the solver here.
fn solve_with_particles(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    solve::record(recorder, inputs, estimate, particles::record_substep);
}

/// Records the stages of an attempt. It first sets the predicate, and copies `old_buffers` into their successors.
pub fn record(
    mut recorder: Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    old_buffers: &OldBuffers,
) -> Result<Vec<MeasuredPass>> {
    for (index, stage) in stages_of(inputs).into_iter().enumerate() {
        recorder.begin_stage(stage.name);
        if index == 0 {
            control::begin(&mut recorder);
            control::carry_over(&mut recorder, old_buffers);
        }
        (stage.record)(&mut recorder, inputs, estimate);
    }
    recorder.finish()
}
