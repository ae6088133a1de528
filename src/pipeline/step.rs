//! The step: the stages of a tick, in order.

use crate::base::error::Result;
use crate::gpu::{Outgrown, Pass, Recorder};
use crate::schema::{PHASE_CONTACTS, PHASE_LEVELS, PHASE_REPORT, PHASE_SEARCH, PHASE_START};
use crate::stages::{
    Forecast, Plan, bounds, color, continuous, control, edits, events, exchange, fields, finish, islands, levels,
    narrow, overflow, pairs, particles, rays, solve, transforms, tree, wake,
};

pub struct Stage {
    pub name: &'static str,
    /// A tick that stalls for room is taken up again at the first stage of a phase.
    phase: u32,
    record: fn(&mut Recorder<'_>, &Plan, &Forecast),
}

const STEP: &[Stage] = &[
    Stage { name: "edits", phase: PHASE_START, record: edits::record },
    Stage { name: "exchange", phase: PHASE_START, record: exchange::record },
    Stage { name: "fields", phase: PHASE_START, record: fields::record_alarms },
    Stage { name: "wake", phase: PHASE_START, record: wake::record_for_edits },
    Stage { name: "fields", phase: PHASE_START, record: fields::record },
    Stage { name: "bounds", phase: PHASE_START, record: bounds::record },
    Stage { name: "tree", phase: PHASE_START, record: tree::record },
    Stage { name: "rays", phase: PHASE_START, record: rays::record },
    Stage { name: "pairs", phase: PHASE_SEARCH, record: pairs::record },
    Stage { name: "axes", phase: PHASE_SEARCH, record: narrow::record_axes },
    Stage { name: "levels", phase: PHASE_LEVELS, record: levels::record_facets },
    Stage { name: "manifolds", phase: PHASE_CONTACTS, record: narrow::record_manifolds },
    Stage { name: "levels", phase: PHASE_CONTACTS, record: levels::record_manifolds },
    Stage { name: "continuous", phase: PHASE_CONTACTS, record: continuous::record_order },
    Stage { name: "wake", phase: PHASE_CONTACTS, record: wake::record_for_contacts },
    Stage { name: "transforms", phase: PHASE_CONTACTS, record: transforms::record_trails },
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
    Stage { name: "transforms", phase: PHASE_CONTACTS, record: transforms::record_trails },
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
fn stages_of(plan: &Plan) -> Vec<&'static Stage> {
    let first = plan.params.phase;
    let left_out = plan.skipped_at.map_or(PHASE_REPORT, overflow::SkipPoint::phase);
    let mut stages = Vec::new();
    if plan.reclaims_in == Some(first) && first < left_out {
        stages.push(&RECLAIM);
    }
    stages.extend(STEP.iter().filter(|stage| (first..left_out).contains(&stage.phase)));
    if first <= left_out {
        stages.extend(SKIP.iter().filter(|stage| stage.phase >= left_out));
    }
    stages.push(&END);
    stages
}

fn solve_with_particles(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    solve::record(recorder, plan, forecast, particles::record_substep);
}

/// Records a tick from its phase on.
pub fn record(mut recorder: Recorder<'_>, plan: &Plan, forecast: &Forecast, outgrown: &Outgrown) -> Result<Vec<Pass>> {
    for (index, stage) in stages_of(plan).into_iter().enumerate() {
        recorder.begin_stage(stage.name);
        if index == 0 {
            control::begin(&mut recorder);
            control::carry_over(&mut recorder, outgrown);
        }
        (stage.record)(&mut recorder, plan, forecast);
    }
    recorder.finish()
}
