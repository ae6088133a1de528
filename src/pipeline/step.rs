//! The step: the stages of a tick, in order.

use crate::base::error::Result;
use crate::gpu::{MeasuredPass, OldBuffers, Recorder};
use crate::schema::{PHASE_CONCAVE, PHASE_CONTACTS, PHASE_REPORT, PHASE_SEARCH, PHASE_START};
use crate::stages::{
    SizeEstimate, TickInputs, bounds, color, concave, continuous, control, edits, events, exchange, fields, finish,
    islands, narrow, overflow, pairs, particles, rays, solve, transforms, tree, wake,
};

pub struct Stage {
    pub name: &'static str,
    /// A tick that stalls for room is taken up again at the first stage of a phase.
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

/// What a tick that is skipped runs in place of the rest of the step. It runs a stage only if it has left out that
/// stage's phase.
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

const RECLAIM: Stage = Stage { name: "overflow", phase: PHASE_SEARCH, record: overflow::record_reclaim };
const END: Stage = Stage { name: "finish", phase: PHASE_REPORT, record: control::end };

/// The stages of one recording of a tick, from its phase on.
fn stages_of(inputs: &TickInputs) -> Vec<&'static Stage> {
    let first = inputs.params.phase;
    let left_out = inputs.skipped_at.map_or(PHASE_REPORT, overflow::SkipPoint::phase);
    let mut stages = Vec::new();
    if inputs.reclaims_in == Some(first) && first < left_out {
        stages.push(&RECLAIM);
    }
    stages.extend(STEP.iter().filter(|stage| (first..left_out).contains(&stage.phase)));
    if first <= left_out {
        stages.extend(SKIP.iter().filter(|stage| stage.phase >= left_out));
    }
    stages.push(&END);
    stages
}

fn solve_with_particles(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    solve::record(recorder, inputs, estimate, particles::record_substep);
}

/// Records a tick from its phase on.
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
