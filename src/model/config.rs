//! A world's settings.

use glam::Vec3;

use super::BatchFeatures;
use crate::base::check;
use crate::base::clock::{Clock, TickRate};
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::base::profile::Profile;

/// The settings of a [`World`](crate::World). Start from the default, and change fields or chain the
/// `with_` methods. [`World::set_config`](crate::World::set_config) changes them at run time.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct WorldConfig {
    /// The acceleration of gravity, in m/s². The default is 9.81 down the y axis.
    pub gravity: Vec3,
    /// How often the world ticks. The default is 60 Hz.
    pub rate: TickRate,
    /// How many seconds the clock simulates in a second of real time. The default is 1.
    pub time_scale: f64,
    /// The number of solver substeps in a tick, from 1 to 64. The stiffness of contacts grows with its square. The
    /// default is 4.
    pub substeps: u32,
    /// The size of a typical body in metres, which scales every tolerance. Gravel would have 0.01. The default is 1.
    pub length_unit: f32,
    /// The speed cap of dynamic bodies in m/s. The default is 400, times the length unit if that is over 1.
    pub max_speed: Option<f32>,
    /// The cap on the angular speed of dynamic bodies, in rad/s. The default is 45 degrees a tick, and a higher value
    /// counts as that.
    pub max_angular_speed: Option<f32>,
    /// Whether islands that have rested for half a second go to sleep, and then cost nearly nothing. The default is
    /// true.
    pub sleep: bool,
    /// Whether bodies raise events as they sleep and wake. The default is false.
    pub sleep_events: bool,
    /// Whether bodies and joints are read back, as far as [`Body::mirrored`](crate::Body::mirrored) allows. The default
    /// is true. With it off, getters, host queries and characters see only the bodies that are static or
    /// [always mirrored](crate::Body::always_mirrored).
    pub mirror: bool,
    /// The most hits that a tick reports. Those with the largest impulses are kept, and the rest are only counted. The
    /// default is no limit.
    pub strongest_hits: Option<u32>,
    /// A world refuses to step while it has more undrained events than this, so no event is ever dropped. The default
    /// is 2,097,152.
    pub max_event_backlog: usize,
    /// Whether each tick's [hash](crate::World::hash) is taken. A world that is being recorded takes it in any case.
    /// The default is false.
    pub hashes: bool,
    /// How many ticks a [rollback](crate::World::rollback) can undo, up to 256. The default is 0.
    pub rollback_ticks: u32,
    /// Whether everything stays in the plane z = 0: see [`planar`](crate::planar). This cannot be changed once the
    /// world is made. The default is false.
    #[serde(default)]
    pub planar: bool,
    /// How many independent worlds are stepped together, up to 16,384: see [`World::within`](crate::World::within).
    /// This cannot be changed once the world is made. The default is 1.
    #[serde(default = "one")]
    pub worlds: u32,
    /// The features that the worlds may use. A batch compiles only these into its kernels, and using another is an
    /// error. This cannot be changed once the world is made. The default is all of them.
    #[serde(default, skip_serializing_if = "BatchFeatures::is_all")]
    pub batch_features: BatchFeatures,
    /// Whether every GPU buffer starts as small as it can be, and grows only when a tick has run out of room. This
    /// changes no result, and exists so that tests can show that.
    #[serde(skip)]
    pub minimal_capacity: bool,
    /// What is measured of each tick.
    #[serde(skip)]
    pub profile: Profile,
}

fn one() -> u32 {
    1
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            rate: TickRate::default(),
            time_scale: 1.0,
            substeps: 4,
            length_unit: 1.0,
            max_speed: None,
            max_angular_speed: None,
            sleep: true,
            sleep_events: false,
            mirror: true,
            strongest_hits: None,
            max_event_backlog: 1 << 21,
            hashes: false,
            rollback_ticks: 0,
            planar: false,
            worlds: 1,
            batch_features: BatchFeatures::ALL,
            minimal_capacity: false,
            profile: Profile::Stages,
        }
    }
}

impl WorldConfig {
    /// Sets [`gravity`](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: impl Into<Vec3>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// Sets [`rate`](Self::rate).
    #[must_use]
    pub fn with_rate(self, rate: TickRate) -> Self {
        Self { rate, ..self }
    }

    /// Sets [`substeps`](Self::substeps).
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Sets [`length_unit`](Self::length_unit).
    #[must_use]
    pub fn with_length_unit(self, length_unit: f32) -> Self {
        Self { length_unit, ..self }
    }

    /// Sets [`sleep`](Self::sleep).
    #[must_use]
    pub fn with_sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Sets [`worlds`](Self::worlds).
    #[must_use]
    pub fn with_worlds(self, worlds: u32) -> Self {
        Self { worlds, ..self }
    }

    /// Sets [`batch_features`](Self::batch_features).
    #[must_use]
    pub fn with_batch_features(self, batch_features: BatchFeatures) -> Self {
        Self { batch_features, ..self }
    }

    /// Sets [`mirror`](Self::mirror).
    #[must_use]
    pub fn with_mirror(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// Sets [`time_scale`](Self::time_scale).
    #[must_use]
    pub fn with_time_scale(self, time_scale: f64) -> Self {
        Self { time_scale, ..self }
    }

    /// Sets [`max_speed`](Self::max_speed).
    #[must_use]
    pub fn with_max_speed(self, max_speed: impl Into<Option<f32>>) -> Self {
        Self { max_speed: max_speed.into(), ..self }
    }

    /// Sets [`max_angular_speed`](Self::max_angular_speed).
    #[must_use]
    pub fn with_max_angular_speed(self, max_angular_speed: impl Into<Option<f32>>) -> Self {
        Self { max_angular_speed: max_angular_speed.into(), ..self }
    }

    /// Sets [`sleep_events`](Self::sleep_events).
    #[must_use]
    pub fn with_sleep_events(self, sleep_events: bool) -> Self {
        Self { sleep_events, ..self }
    }

    /// Sets [`strongest_hits`](Self::strongest_hits).
    #[must_use]
    pub fn with_strongest_hits(self, strongest_hits: impl Into<Option<u32>>) -> Self {
        Self { strongest_hits: strongest_hits.into(), ..self }
    }

    /// Sets [`max_event_backlog`](Self::max_event_backlog).
    #[must_use]
    pub fn with_max_event_backlog(self, max_event_backlog: usize) -> Self {
        Self { max_event_backlog, ..self }
    }

    /// Sets [`hashes`](Self::hashes).
    #[must_use]
    pub fn with_hashes(self, hashes: bool) -> Self {
        Self { hashes, ..self }
    }

    /// Sets [`rollback_ticks`](Self::rollback_ticks).
    #[must_use]
    pub fn with_rollback_ticks(self, rollback_ticks: u32) -> Self {
        Self { rollback_ticks, ..self }
    }

    /// Sets [`planar`](Self::planar).
    #[must_use]
    pub fn with_planar(self, planar: bool) -> Self {
        Self { planar, ..self }
    }

    /// Sets [`minimal_capacity`](Self::minimal_capacity).
    #[must_use]
    pub fn with_minimal_capacity(self, minimal_capacity: bool) -> Self {
        Self { minimal_capacity, ..self }
    }

    /// Sets [`profile`](Self::profile).
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Checks every value, as a world does before it takes them.
    pub fn validate(&self) -> Result<()> {
        Clock::new(self.rate)?.set_time_scale(self.time_scale)?;
        check::within("strongest_hits", self.strongest_hits.unwrap_or(1), 1..=u32::MAX)?;
        check::local("gravity", self.gravity)?;
        Plane { is_on: self.planar }.vector("gravity", self.gravity)?;
        check::within("worlds", self.worlds, 1..=crate::schema::MAX_WORLDS)?;
        check::within("rollback_ticks", self.rollback_ticks, 0..=256)?;
        check::within("substeps", self.substeps, 1..=64)?;
        check::within("length_unit", self.length_unit, 1e-4..=1e4)?;
        check::not_negative("max_speed", self.max_speed.unwrap_or(0.0))?;
        check::not_negative("max_angular_speed", self.max_angular_speed.unwrap_or(0.0))?;
        Ok(())
    }

    /// Takes from `host` the settings that are about the machine and not about the simulation.
    pub(crate) fn hosted_as(self, host: Self) -> Self {
        Self { minimal_capacity: host.minimal_capacity, profile: host.profile, ..self }
    }
}
