//! The definitions of particles and emitters, and particles that have been read back.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::schema;

/// A stream takes the sites of its nozzle in turn if its rate is within these multiples of the one that just fills it.
const ORDERED_FULLNESS: std::ops::RangeInclusive<f64> = 0.3..=4.0;
/// A nozzle has this fraction of the sites that would cover it, rounded up. That spares one whose rings nearly cover it
/// a further ring with a lone site.
const SITE_CROWDING: f32 = 0.96;
/// The kernel counts sites in `f32`.
const MAX_SITES: f32 = 4e6;

/// The definition of a particle of fluid, grains or debris.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Particle {
    pub(crate) position: DVec3,
    velocity: Vec3,
    density: f32,
    lifetime: Option<f32>,
    user_data: u64,
}

impl Particle {
    /// A particle at rest at a position in the world.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), velocity: Vec3::ZERO, density: 1000.0, lifetime: None, user_data: 0 }
    }

    /// Moves the particle by an offset.
    pub fn offset(self, by: impl Into<DVec3>) -> Self {
        Self { position: self.position + by.into(), ..self }
    }

    /// The initial velocity in m/s.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The particle's mass over the volume of the cube that just holds it, in kg/m³. In a planar world it is the mass
    /// over the area of the square, in kg/m². The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Removes the particle after this many seconds. By default it stays.
    pub fn lifetime(self, seconds: f32) -> Self {
        Self { lifetime: Some(seconds), ..self }
    }

    /// A number of your own, which comes back in [`ParticleState::user_data`].
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Checks the definition and converts it to the GPU's form, relative to `origin`. The set gives it an id later.
    pub(crate) fn checked(self, origin: DVec3, spacing: f32, plane: Plane) -> Result<schema::Particle> {
        let positive = |name, value| check::within(name, value, 1e-6..=1e9);
        Ok(schema::Particle {
            position: relative_position(origin, self.position, plane)?,
            mass: positive("density", self.density)? * plane.volume(spacing),
            velocity: plane.vector("velocity", check::local("velocity", self.velocity)?)?,
            life: self.lifetime.map_or(Ok(f32::MAX), |seconds| positive("lifetime", seconds))?,
            user_data: bytemuck::cast(self.user_data),
            ..Default::default()
        })
    }
}

/// Checks a position in the world and makes it relative to a set's `origin`, which is how the GPU keeps it.
pub fn relative_position(origin: DVec3, position: DVec3, plane: Plane) -> Result<Vec3> {
    let relative = check::local("a particle's position in its set", (position - origin).as_vec3())?;
    plane.vector("a particle's position", relative)
}

/// A disc that emits particles on the GPU. The disc faces along the particles' velocity.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Emitter {
    pub(crate) particle: Particle,
    radius: f32,
    rate: Option<f32>,
    spread: f32,
}

impl Emitter {
    /// A disc of this radius, centred on `particle`, that emits copies of `particle`.
    pub fn new(particle: Particle, radius: f32) -> Self {
        Self { particle, radius, rate: None, spread: 0.0 }
    }

    /// The rate in particles a second. The default fills the stream with particles that just touch, which for fluid
    /// and grains gives a smooth one. A higher rate makes it spray. The default needs a
    /// velocity, so an emitter of particles at rest is refused unless it is given a rate.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Adds a random amount between `-speed` and `speed`, in m/s, to each component of a particle's velocity.
    pub fn spread(self, speed: f32) -> Self {
        Self { spread: speed, ..self }
    }

    /// Checks the definition, and returns the GPU's form of it with the rate in particles a second.
    pub(crate) fn checked(self, origin: DVec3, spacing: f32, plane: Plane) -> Result<(schema::EmitterBatch, f64)> {
        let particle = self.particle.checked(origin, spacing, plane)?;
        let radius = check::within("the emitter's radius", self.radius, 0.0..=1e6)?;
        let filling_rate = nozzle_area(radius, spacing, plane) * particle.velocity.length() / spacing;
        let batch = schema::EmitterBatch {
            template_particle: particle,
            axis: particle.velocity.normalize_or(Vec3::Y),
            radius,
            spread: check::within("spread", self.spread, 0.0..=1e6)?,
            ..Default::default()
        };
        Ok((batch, check::within("rate", self.rate.unwrap_or(filling_rate), 1e-6..=1e9)?.into()))
    }
}

/// The number of particles that fit side by side in an emitter. In a planar world its disc is a slit.
fn nozzle_area(radius: f32, spacing: f32, plane: Plane) -> f32 {
    let spacings = radius / spacing;
    spacings * if plane.is_on { 2.0 } else { std::f32::consts::PI * spacings }
}

/// The number of sites that an emitter's particles take in turn, or zero if its stream is too thin to need them: see
/// `shaders/particles/emitter.wgsl`.
pub fn nozzle_sites(batch: &schema::EmitterBatch, rate: f64, spacing: f32, plane: Plane) -> u32 {
    let area = nozzle_area(batch.radius, spacing, plane);
    let filling_rate = area * batch.template_particle.velocity.length() / spacing;
    let fullness = rate / f64::from(filling_rate);
    if ORDERED_FULLNESS.contains(&fullness) && area < MAX_SITES { (area * SITE_CROWDING).ceil() as u32 } else { 0 }
}

/// A particle as a tick left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleState {
    /// The particle's number in its set, which never changes. Ids count up in the order of creation, and wrap.
    pub id: u32,
    /// The position in world space.
    pub position: DVec3,
    /// The velocity in m/s.
    pub velocity: Vec3,
    /// The number from [`Particle::user_data`].
    pub user_data: u64,
}

/// A set's particles on their way to the host, from [`ParticlesMut::read`](crate::ParticlesMut::read).
#[derive(Clone, Debug)]
pub struct ParticleRead {
    tick: u64,
    particles: Arc<OnceLock<Vec<ParticleState>>>,
}

impl ParticleRead {
    pub(crate) fn new(tick: u64) -> Self {
        Self { tick, particles: Arc::default() }
    }

    /// The tick at whose end the particles are read.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The particles in the order of their creation, once the world has received the report of [`tick`](Self::tick).
    /// They never arrive if the set is removed before that tick.
    pub fn particles(&self) -> Option<&[ParticleState]> {
        self.particles.get().map(Vec::as_slice)
    }

    /// Hands over the particles that were read back, whose positions are relative to `origin`.
    pub(crate) fn deliver(&self, origin: DVec3, particles: &[schema::Particle]) {
        let state = |&schema::Particle { id, position, velocity, user_data, .. }| ParticleState {
            id,
            position: origin + position.as_dvec3(),
            velocity,
            user_data: bytemuck::cast(user_data),
        };
        self.particles.get_or_init(|| particles.iter().map(state).collect());
    }
}
