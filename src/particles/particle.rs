use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::schema;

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
    /// One at rest.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), velocity: Vec3::ZERO, density: 1000.0, lifetime: None, user_data: 0 }
    }

    /// The same, moved by so much.
    pub fn offset(self, by: impl Into<DVec3>) -> Self {
        Self { position: self.position + by.into(), ..self }
    }

    /// In m/s.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Of the cube that just holds it, in kg/m³. The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// It is removed after so many seconds.
    pub fn lifetime(self, seconds: f32) -> Self {
        Self { lifetime: Some(seconds), ..self }
    }

    /// A number of your own.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// With no id yet.
    pub(crate) fn checked(self, origin: DVec3, spacing: f32, plane: Plane) -> Result<schema::Particle> {
        let positive = |name, value| check::within(name, value, 1e-6..=1e9);
        Ok(schema::Particle {
            position: near(origin, self.position, plane)?,
            mass: positive("density", self.density)? * plane.volume(spacing),
            velocity: plane.vector("velocity", check::local("velocity", self.velocity)?)?,
            life: self.lifetime.map_or(Ok(f32::MAX), |seconds| positive("lifetime", seconds))?,
            user_data: bytemuck::cast(self.user_data),
            ..Default::default()
        })
    }
}

/// A position as a set keeps it.
pub fn near(origin: DVec3, position: DVec3, plane: Plane) -> Result<Vec3> {
    plane.vector(
        "a particle's position",
        check::local("a particle's position in its set", (position - origin).as_vec3())?,
    )
}

/// A round nozzle that gives particles on the GPU, facing the way that they go.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Emitter {
    pub(crate) particle: Particle,
    radius: f32,
    rate: Option<f32>,
    spread: f32,
}

impl Emitter {
    /// It stands where `particle` is, and gives copies of that.
    pub fn new(particle: Particle, radius: f32) -> Self {
        Self { particle, radius, rate: None, spread: 0.0 }
    }

    /// Particles a second. The default just fills the stream.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Adds up to this speed along each axis, at random.
    pub fn spread(self, speed: f32) -> Self {
        Self { spread: speed, ..self }
    }

    /// With its rate.
    pub(crate) fn checked(self, origin: DVec3, spacing: f32, plane: Plane) -> Result<(schema::EmitterBatch, f64)> {
        let particle = self.particle.checked(origin, spacing, plane)?;
        let radius = check::within("the emitter's radius", self.radius, 0.0..=1e6)?;
        let mouth = radius * if plane.is_on { 2.0 } else { std::f32::consts::PI * radius };
        let full = mouth * particle.velocity.length() / plane.volume(spacing);
        let nozzle = schema::EmitterBatch {
            template_particle: particle,
            axis: particle.velocity.normalize_or(Vec3::Y),
            radius,
            spread: check::within("spread", self.spread, 0.0..=1e6)?,
            ..Default::default()
        };
        Ok((nozzle, check::within("rate", self.rate.unwrap_or(full), 1e-6..=1e9)?.into()))
    }
}

/// A particle as a tick left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleState {
    /// Its number in its set, for life. They count up in the order of making, and wrap.
    pub id: u32,
    /// In world space.
    pub position: DVec3,
    /// In m/s.
    pub velocity: Vec3,
    /// As it was given.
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

    /// The tick whose end it shows.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// In the order of their making, once [`tick`](Self::tick) has been taken in. Never, if the set is removed before it.
    pub fn particles(&self) -> Option<&[ParticleState]> {
        self.particles.get().map(Vec::as_slice)
    }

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
