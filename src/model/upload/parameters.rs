//! The physical parameters of a tick, which follow from the world's settings.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::Vec3;

use crate::model::Model;
use crate::model::config::WorldConfig;
use crate::schema::{BodyFlags, Softness, Tick};

// The values below are Box3D's (Erin Catto), except for the frequencies: see docs/architecture.md.

/// Shapes begin to touch within this distance, in length units.
const TOUCH: f32 = 0.001;
/// Shapes that touch go on touching within this distance, in length units.
const SLOP: f32 = 0.005;
/// Shapes have a manifold within this distance, in length units.
const MARGIN: f32 = 0.02;
/// The most by which a fat box is widened on every side, in length units. Its predicted travel is added to that.
const FAT_MARGIN: f32 = 0.05;
/// A body is resting below this speed, in length units a second.
const SLEEP_SPEED: f32 = 0.05;
/// The greatest speed at which an overlap is pushed out, in length units a second.
const PUSH_SPEED: f32 = 3.0;
/// An impact does not bounce below this speed, in length units a second.
const BOUNCE_SPEED: f32 = 1.0;
/// The default speed cap in m/s. A length unit above 1 multiplies it.
const MAX_SPEED: f32 = 400.0;

const CONTACT_SPRING: Spring = Spring { cycles_per_substep: 0.2, damping_ratio: 10.0 };
/// The spring of a contact with a body that cannot yield.
const STATIC_CONTACT_SPRING: Spring = Spring { cycles_per_substep: 0.25, damping_ratio: 10.0 };

/// A damped spring that is integrated implicitly.
struct Spring {
    cycles_per_substep: f32,
    damping_ratio: f32,
}

impl Spring {
    /// Returns the bias rate, and the compliance per unit of mass. With ω the angular frequency, h the substep and ζ
    /// the damping ratio, they are ω / (2ζ + hω) and 1 / (hω (2ζ + hω)).
    fn bias_rate_and_compliance(&self, substep: f32) -> (f32, f32) {
        let phase = TAU * self.cycles_per_substep;
        let resistance = 2.0 * self.damping_ratio + phase;
        (phase / (substep * resistance), 1.0 / (phase * resistance))
    }
}

impl Model {
    /// The physical parameters of the next tick. The pipeline fills in the rest: sizes, capacities and serial numbers.
    pub fn next_params(&self) -> Tick {
        let is_hashed = u32::from(self.config.hashes || self.is_journaling());
        self.previous_parameters.followed_by(Tick { is_hashed, ..self.config.physics(self.tick_seconds as f32) })
    }

    /// Has the next hash taken afresh, because the GPU has lost the bodies' digests.
    pub fn forget_digests(&mut self) {
        self.previous_parameters = self.previous_parameters.unhashed();
    }
}

impl WorldConfig {
    /// The parameters that these settings give a tick of `dt` seconds.
    pub(crate) fn physics(&self, dt: f32) -> Tick {
        let unit = self.length_unit;
        let substep = dt / self.substeps as f32;
        let (bias_rate, compliance) = CONTACT_SPRING.bias_rate_and_compliance(substep);
        let (static_bias_rate, static_compliance) = STATIC_CONTACT_SPRING.bias_rate_and_compliance(substep);
        // However small the bodies, one tick of gravity must neither cross the margin nor count as an impact.
        let fall_speed = self.gravity.length() * dt;
        Tick {
            gravity: self.gravity,
            dt,
            softness: Softness { bias_rate, compliance, static_bias_rate, static_compliance },
            substep,
            slop: SLOP * unit,
            touch: TOUCH * unit,
            sleep_speed: SLEEP_SPEED * unit,
            may_sleep: self.sleep.into(),
            worlds: self.worlds,
            announced: if self.sleep_events {
                BodyFlags::EVENTS
            } else {
                BodyFlags::EVENTS - (BodyFlags::WOKE | BodyFlags::SLEPT)
            },
            strongest_hits: self.strongest_hits.unwrap_or(0),
            margin: (MARGIN * unit).max(fall_speed * dt),
            fat_margin: FAT_MARGIN * unit,
            push_speed: PUSH_SPEED * unit,
            bounce_speed: (BOUNCE_SPEED * unit).max(2.0 * fall_speed),
            max_speed: self.max_speed.unwrap_or(MAX_SPEED * unit.max(1.0)),
            // Whatever the settings say, this cap is at most 45 degrees a tick.
            max_spin: self.max_angular_speed.unwrap_or(f32::MAX).min(FRAC_PI_4 / dt),
            ..Tick::default()
        }
    }
}

/// The parameters of the last recorded tick that the next one has to know, because a change to them disturbs every
/// body or every pair.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct PreviousParameters {
    gravity: Vec3,
    margin: f32,
    slop: f32,
    may_sleep: bool,
    #[serde(skip)]
    is_hashed: bool,
}

impl PreviousParameters {
    pub(super) fn of(tick: &Tick) -> Self {
        Self {
            gravity: tick.gravity,
            margin: tick.margin,
            slop: tick.slop,
            may_sleep: tick.may_sleep == 1,
            is_hashed: tick.is_hashed == 1,
        }
    }

    /// The parameters for a restored world, which has to compute its hash from scratch.
    pub(in crate::model) fn unhashed(self) -> Self {
        Self { is_hashed: false, ..self }
    }

    /// Tells a tick what it has to redo because its parameters differ from these.
    fn followed_by(self, tick: Tick) -> Tick {
        let has_new_tolerances = tick.margin != self.margin || tick.slop != self.slop;
        let disturbs_sleepers = has_new_tolerances || tick.gravity != self.gravity || tick.may_sleep == 0;
        Tick {
            reexamine: has_new_tolerances.into(),
            wake_all: u32::from(self.may_sleep && disturbs_sleepers),
            rehash: u32::from(tick.is_hashed == 1 && !self.is_hashed),
            ..tick
        }
    }
}
