//! The stages of a tick, in order.
//!
//! Stages are grouped into phases. A phase begins where the GPU checks that there is room for what it has counted, and
//! an attempt after a stall starts at the first stage of the phase that stalled.

use crate::base::error::Result;
use crate::gpu::{MeasuredPass, OldBuffers, Recorder};
use crate::schema::Phase;
use crate::stages::{
    SizeEstimate, TickInputs, blasts, bounds, color, concave, continuous, control, edits, effects, events, exchange,
    fields, finish, fracture, islands, layout, narrow, overflow, pairs, particles, projectiles, rays, solve, tires,
    transforms, tree, wake, walkers, water, zones,
};

struct Stage {
    /// The name in a tick's statistics. Stages of one name are added up there.
    name: &'static str,
    phase: Phase,
    record: fn(&mut Recorder<'_>, &TickInputs, &SizeEstimate),
}

const STEP: &[Stage] = &[
    Stage { name: "wake", phase: Phase::Start, record: wake::record_index },
    Stage { name: "fracture", phase: Phase::Start, record: fracture::record_mounts },
    Stage { name: "edits", phase: Phase::Start, record: edits::record },
    Stage { name: "fracture", phase: Phase::Start, record: fracture::record_links },
    Stage { name: "exchange", phase: Phase::Start, record: exchange::record },
    Stage { name: "fields", phase: Phase::Start, record: fields::record_wake_requests },
    Stage { name: "blasts", phase: Phase::Start, record: blasts::record_wake_requests },
    Stage { name: "wake", phase: Phase::Start, record: wake::record_for_edits },
    Stage { name: "fields", phase: Phase::Start, record: fields::record },
    Stage { name: "fracture", phase: Phase::Start, record: fracture::record_forwarding },
    Stage { name: "projectiles", phase: Phase::Start, record: projectiles::record_losses },
    Stage { name: "bounds", phase: Phase::Start, record: bounds::record },
    Stage { name: "tree", phase: Phase::Start, record: tree::record },
    Stage { name: "blasts", phase: Phase::Start, record: blasts::record },
    Stage { name: "tires", phase: Phase::Start, record: tires::record_bars },
    Stage { name: "fields", phase: Phase::Start, record: fields::record_pushes },
    Stage { name: "rays", phase: Phase::Start, record: rays::record },
    Stage { name: "pairs", phase: Phase::Search, record: pairs::record },
    Stage { name: "axes", phase: Phase::Search, record: narrow::record_axes },
    Stage { name: "levels", phase: Phase::Concave, record: concave::record_triangle_contacts },
    Stage { name: "manifolds", phase: Phase::Contacts, record: narrow::record_manifolds },
    Stage { name: "levels", phase: Phase::Contacts, record: concave::record_manifolds },
    Stage { name: "continuous", phase: Phase::Contacts, record: continuous::record_order },
    Stage { name: "wake", phase: Phase::Contacts, record: wake::record_for_contacts },
    Stage { name: "transforms", phase: Phase::Contacts, record: transforms::record_previous_poses },
    Stage { name: "fracture", phase: Phase::Contacts, record: fracture::record_constraints },
    Stage { name: "tires", phase: Phase::Contacts, record: tires::record },
    Stage { name: "walkers", phase: Phase::Contacts, record: walkers::record },
    Stage { name: "projectiles", phase: Phase::Contacts, record: projectiles::record_strikes },
    Stage { name: "color", phase: Phase::Contacts, record: color::record },
    Stage { name: "zones", phase: Phase::Contacts, record: zones::record },
    Stage { name: "layout", phase: Phase::Contacts, record: layout::record },
    Stage { name: "zones", phase: Phase::Contacts, record: zones::record_sort },
    Stage { name: "particles", phase: Phase::Contacts, record: particles::record_births },
    Stage { name: "water", phase: Phase::Contacts, record: water::record },
    Stage { name: "solve", phase: Phase::Contacts, record: solve_with_particles },
    Stage { name: "water", phase: Phase::Contacts, record: water::record_finish },
    Stage { name: "zones", phase: Phase::Contacts, record: zones::record_census },
    Stage { name: "particles", phase: Phase::Contacts, record: particles::record_deaths },
    Stage { name: "continuous", phase: Phase::Contacts, record: continuous::record },
    Stage { name: "islands", phase: Phase::Contacts, record: islands::record },
    Stage { name: "fracture", phase: Phase::Contacts, record: fracture::record },
    Stage { name: "events", phase: Phase::Contacts, record: events::record },
    Stage { name: "projectiles", phase: Phase::Contacts, record: projectiles::record },
    Stage { name: "fracture", phase: Phase::Contacts, record: fracture::record_release },
    Stage { name: "finish", phase: Phase::Contacts, record: finish::record },
    Stage { name: "exchange", phase: Phase::Contacts, record: exchange::record_observations },
];

/// What a skipped tick runs in place of the rest of [`STEP`], to leave a state that the next tick can start from. Each
/// of these stands in for its phase, and so runs only if that phase was left out.
const SKIP: &[Stage] = &[
    Stage { name: "overflow", phase: Phase::Search, record: overflow::record_shrink },
    Stage { name: "pairs", phase: Phase::Search, record: pairs::record_update },
    Stage { name: "fields", phase: Phase::Contacts, record: fields::record_undo },
    Stage { name: "overflow", phase: Phase::Contacts, record: overflow::record_pairs },
    Stage { name: "wake", phase: Phase::Contacts, record: wake::record_for_contacts },
    Stage { name: "transforms", phase: Phase::Contacts, record: transforms::record_previous_poses },
    Stage { name: "particles", phase: Phase::Contacts, record: particles::record_births },
    Stage { name: "particles", phase: Phase::Contacts, record: particles::record_deaths },
    Stage { name: "overflow", phase: Phase::Contacts, record: overflow::record_bodies },
    // The solver would have zeroed the loads, and the start state of each body that has become static.
    Stage { name: "overflow", phase: Phase::Contacts, record: |recorder, _, _| control::clear_columns(recorder) },
    Stage { name: "finish", phase: Phase::Contacts, record: finish::record_hash },
    Stage { name: "exchange", phase: Phase::Contacts, record: exchange::record_observations },
];

/// Frees the room of the pairs that end in the tick. It opens a phase for which the device has refused more room.
const RECLAIM: Stage = Stage { name: "overflow", phase: Phase::Search, record: overflow::record_reclaim };
/// The holes in the dormant list take room too.
const CLOSE_HOLES: Stage = Stage { name: "overflow", phase: Phase::Search, record: wake::record_reclaim };
/// Sorts the events, if they fit the report.
const SORT_EVENTS: Stage = Stage { name: "events", phase: Phase::Report, record: events::record_sort };
/// Runs the user's passes over the sorted hits and the contacts.
const EFFECTS: Stage = Stage { name: "effects", phase: Phase::Report, record: effects::record };
/// Makes the next tick due, or stalls if the report does not fit.
const END: Stage = Stage { name: "finish", phase: Phase::Report, record: control::end };

/// The stages of one attempt at a tick, from the phase that it starts at.
fn stages_of(inputs: &TickInputs) -> Vec<&'static Stage> {
    if inputs.is_idle {
        return vec![&EFFECTS, &END];
    }
    let first_phase = inputs.params.phase.get();
    let first_skipped = inputs.skipped_at.map_or(Phase::Report, overflow::SkipPoint::phase);
    let mut stages = Vec::new();
    if inputs.reclaims_in == Some(first_phase) && first_phase < first_skipped {
        stages.extend([&CLOSE_HOLES, &RECLAIM]);
    }
    stages.extend(STEP.iter().filter(|stage| (first_phase..first_skipped).contains(&stage.phase)));
    // A skipped tick that has stalled only for its report has run these already.
    if first_phase <= first_skipped {
        stages.extend(SKIP.iter().filter(|stage| stage.phase >= first_skipped));
    }
    stages.extend([&SORT_EVENTS, &EFFECTS, &END]);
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
    // The first dispatches count toward the edits, or toward whatever a later attempt starts with.
    let stages = stages_of(inputs);
    let is_whole_tick = !inputs.is_idle && inputs.params.phase == Phase::Start;
    recorder.begin_stage(if is_whole_tick {
        "edits"
    } else if inputs.is_idle {
        END.name
    } else {
        stages[0].name
    });
    control::begin(&mut recorder);
    control::carry_over(&mut recorder, old_buffers);
    for stage in stages {
        recorder.begin_stage(stage.name);
        (stage.record)(&mut recorder, inputs, estimate);
    }
    recorder.finish()
}
