//! Submitting ticks on Bevy's fixed clock, and taking them in.

use std::time::Duration;

use bevy::prelude::*;
use talus_physics::{Error, TickRate};

use crate::TalusWorld;

/// While the GPU is this far behind, further ticks are dropped, so that the game slows and its controls do not lag.
const MOST_LAG: Duration = Duration::from_millis(125);
/// However long a tick is, this many can be in flight.
const LEAST_TICKS_IN_FLIGHT: u32 = 4;

/// The acceleration of gravity, in m/s².
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource)]
pub struct Gravity(pub Vec3);

/// Pauses and single-steps the physics, while the rest of the app goes on. For slow motion, use `Time<Virtual>`.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct PhysicsClock {
    is_paused: bool,
    /// The single steps that have been asked for and not yet taken.
    steps: u32,
    /// Whether the present or last fixed tick of Bevy's is a tick of the world's too.
    pub(crate) is_ticking: bool,
    /// The time that the interpolated poses show, in ticks.
    pub(crate) shown_time: f64,
}

impl PhysicsClock {
    /// Stops the ticks. Components can still be changed.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Lets the ticks go on.
    pub fn resume(&mut self) {
        self.is_paused = false;
        self.steps = 0;
    }

    /// Whether the ticks are stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Pauses, and lets one more tick run.
    pub fn step(&mut self) {
        self.is_paused = true;
        self.steps += 1;
    }
}

/// Logs a fault of the whole world, unless it is the one that was logged last.
pub(crate) fn report_once<T>(result: Result<T, Error>, last: &mut Option<Error>) -> Option<T> {
    match result {
        Ok(value) => return Some(value),
        Err(error) if last.as_ref() == Some(&error) => {}
        Err(error) => error!("Talus: {}", last.insert(error)),
    }
    None
}

/// Brings the world's rate and gravity up to date, and decides whether it ticks.
pub(crate) fn decide(
    mut physics: ResMut<TalusWorld>,
    mut clock: ResMut<PhysicsClock>,
    time: Res<Time<Fixed>>,
    gravity: Res<Gravity>,
    mut last_error: Local<Option<Error>>,
) {
    if gravity.is_changed() {
        report_once(physics.set_gravity(gravity.0), &mut last_error);
    }
    let config = physics.config().with_rate(TickRate::period(time.timestep()));
    if config.rate != physics.config().rate {
        report_once(physics.set_config(config), &mut last_error);
    }

    let most_in_flight = (MOST_LAG.div_duration_f64(time.timestep()) as u32).max(LEAST_TICKS_IN_FLIGHT);
    let has_room = |physics: &TalusWorld| {
        physics.room_for_ticks() > 0 && physics.recorded_tick() - physics.finished_tick() < u64::from(most_in_flight)
    };
    if !has_room(&physics) {
        report_once(physics.poll(), &mut last_error);
    }
    clock.is_ticking = (!clock.is_paused || clock.steps > 0) && has_room(&physics);
    if clock.is_ticking {
        clock.steps = clock.steps.saturating_sub(1);
    }
}

pub(crate) fn submit(mut physics: ResMut<TalusWorld>, clock: Res<PhysicsClock>, mut last_error: Local<Option<Error>>) {
    if clock.is_ticking {
        report_once(physics.submit_step(), &mut last_error);
    }
}

/// Takes in the ticks that have finished, and moves the poses to draw on.
pub(crate) fn take_in(
    mut physics: ResMut<TalusWorld>,
    mut clock: ResMut<PhysicsClock>,
    time: Res<Time<Fixed>>,
    mut last_error: Local<Option<Error>>,
) {
    report_once(physics.poll(), &mut last_error);
    // A world that has missed a tick is shown at the end of its last one, until it takes another.
    clock.is_ticking &= !clock.is_paused;
    let alpha = if clock.is_ticking { time.overstep_fraction().min(1.0) } else { 1.0 };
    if let Some(shown_time) = report_once(physics.follow_clock(alpha), &mut last_error) {
        clock.shown_time = shown_time;
    }
}
