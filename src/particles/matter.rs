//! What a set of particles is made of, and the solver's parameters that follow from that.

use glam::Vec3;

use super::Fabric;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{self, SetFlags};

/// Which constraints act between the particles of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Fluid,
    Grains,
    Debris,
    Fabric,
}

/// What a set of particles is made of, for [`World::add_particles`](crate::World::add_particles), which checks it.
///
/// Particles meet every shape, and the others of their own set. To mix fluids, give one set particles of
/// different [densities](crate::Particle::density).
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let slab = world.add_geometry(Geometry::cuboid([20.0, 1.0, 20.0]))?;
/// # world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(Shape::new(slab)))?;
/// let drop = world.add_geometry(Geometry::sphere(0.3))?;
/// let water = world.add_particles(Matter::fluid(0.05))?;
/// world.particles_mut(water)?.fill(drop, glam::Quat::IDENTITY, Particle::at([0.0, 0.5, 0.0]))?;
/// for _ in 0..59 {
///     world.step()?;
/// }
/// let read = world.particles_mut(water)?.read();
/// world.step()?;
/// assert!(read.particles().unwrap().iter().all(|particle| particle.position.y < 0.2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Matter {
    pub(crate) kind: Kind,
    pub(crate) fabric: Option<std::sync::Arc<Fabric>>,
    pub(crate) radius: f32,
    friction: f32,
    restitution: f32,
    viscosity: Option<f32>,
    surface_tension: f32,
    cohesion: f32,
    pub(crate) wind: Option<Vec3>,
    category: u32,
    mask: u32,
    pub(crate) pushes_bodies: bool,
    substeps: Option<u32>,
    pub(crate) iterations: u32,
}

/// The radius of a fluid's neighbour search, in spacings. It is a little more than the support of the smoothing kernel,
/// which is 1.8.
const FLUID_SEARCH_RADIUS: f32 = 1.85;
/// The radius of any other neighbour search, in spacings. Contacts begin at 1, and the rest allows for motion.
const CONTACT_SEARCH_RADIUS: f32 = 1.5;
const MAX_SUBSTEPS: u32 = 16;
const MAX_ITERATIONS: u32 = 16;

/// Weaker gravity than this, in m/s², does not lengthen a set's steps.
const EARTH_GRAVITY: f32 = 9.81;
/// The longest default step of fluid and grains, as a fraction of [`Matter::fall_time`].
const STEP_OVER_FALL_TIME: f32 = 0.03;
/// The longest default step of a fabric, in seconds.
const FABRIC_STEP: f32 = 1.0 / 900.0;
/// The default kinematic viscosity, in squared spacings per [`Matter::fall_time`].
const DEFAULT_VISCOSITY: f32 = 0.02;
/// The largest fraction of a difference in velocity that viscosity may even out in one step.
const MAX_VISCOUS_BLEND: f32 = 0.45;

// The next four factors come from sums of a fluid's smoothing kernel over a lattice of particles at rest.
/// The sum of the unscaled kernel over a cubic lattice.
const CUBIC_LATTICE_DENSITY: f32 = 1.645;
/// The sum of the unscaled kernel over a square lattice, for a planar world.
const SQUARE_LATTICE_DENSITY: f32 = 1.390;
/// Turns viscosity × step / spacing² into the fraction of a difference in velocity that a step evens out.
const VISCOSITY_TO_BLEND: f32 = 2.6;
/// Turns surface tension × spacing into the greatest attraction between two particles.
const TENSION_TO_ATTRACTION: f32 = 1.26;

impl Matter {
    fn with_defaults(kind: Kind, radius: f32) -> Self {
        Self {
            kind,
            fabric: None,
            radius,
            friction: if kind == Kind::Fluid { 0.0 } else { 0.6 },
            restitution: 0.0,
            viscosity: None,
            surface_tension: 0.0,
            cohesion: 0.0,
            wind: None,
            category: 1,
            mask: u32::MAX,
            pushes_bodies: true,
            substeps: None,
            iterations: 1,
        }
    }

    /// A liquid, whose particles rest twice their radius apart.
    pub fn fluid(radius: f32) -> Self {
        Self::with_defaults(Kind::Fluid, radius)
    }

    /// Grains, which heap up.
    pub fn granular(radius: f32) -> Self {
        Self::with_defaults(Kind::Grains, radius)
    }

    /// Particles that meet shapes but not each other, such as sparks and rain.
    pub fn debris(radius: f32) -> Self {
        Self::with_defaults(Kind::Debris, radius)
    }

    /// Cloth, a rope or a soft body. Shapes meet its particles, so a radius under half their spacing leaves gaps.
    pub fn fabric(radius: f32, fabric: Fabric) -> Self {
        Self { fabric: Some(fabric.into()), ..Self::with_defaults(Kind::Fabric, radius) }
    }

    /// The coefficient of friction between particles. A contact with a shape uses the geometric mean of this and the
    /// shape's. The default is 0.6, or 0 for a fluid.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The restitution of contacts with shapes, from 0 to 1. The default is 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// A fluid's kinematic viscosity in m²/s. The default is just enough to calm it. The most that has any effect
    /// is 0.7 times the radius squared over the length of a step.
    pub fn viscosity(self, viscosity: f32) -> Self {
        Self { viscosity: Some(viscosity), ..self }
    }

    /// A fluid's surface tension in N/m. The default is 0.
    pub fn surface_tension(self, surface_tension: f32) -> Self {
        Self { surface_tension, ..self }
    }

    /// The tensile stress that grains can bear, in pascals. The default is 0.
    pub fn cohesion(self, cohesion: f32) -> Self {
        Self { cohesion, ..self }
    }

    /// Puts the particles in air that moves at this velocity. By default there is no air.
    pub fn wind(self, velocity: impl Into<Vec3>) -> Self {
        Self { wind: Some(velocity.into()), ..self }
    }

    /// The collision categories that the particles belong to, as in [`Shape::category`](crate::Shape::category).
    pub fn category(self, category: u32) -> Self {
        Self { category, ..self }
    }

    /// The collision categories that the particles collide with, as in [`Shape::mask`](crate::Shape::mask).
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Whether the particles push back on the bodies that they touch, as they do by default.
    pub fn pushes_bodies(self, pushes_bodies: bool) -> Self {
        Self { pushes_bodies, ..self }
    }

    /// How many steps the particles take in each of the world's substeps, from 1 to 16. Stiffness grows with the
    /// square of this. The default depends on the radius and on gravity, and keeps 20 layers of fluid within 3% of
    /// their volume.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps: Some(substeps), ..self }
    }

    /// The solver's iterations in each step, from 1 to 16. The default is 1, since more steps do more for the same
    /// cost.
    pub fn iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::size("radius", self.radius)?;
        if (self.kind == Kind::Fabric) != self.fabric.is_some() {
            return Err(check::invalid("kind", self.kind, "`Fabric` exactly if there is a fabric"));
        }
        check::not_negative("friction", self.friction)?;
        check::within("restitution", self.restitution, 0.0..=1.0)?;
        check::not_negative("viscosity", self.viscosity.unwrap_or(0.0))?;
        check::not_negative("surface_tension", self.surface_tension)?;
        check::not_negative("cohesion", self.cohesion)?;
        check::local("wind", self.wind.unwrap_or_default())?;
        check::within("substeps", self.substeps.unwrap_or(1), 1..=MAX_SUBSTEPS)?;
        check::within("iterations", self.iterations, 1..=MAX_ITERATIONS)?;
        Ok(())
    }

    /// The distance between the centres of neighbouring particles at rest.
    pub(crate) fn spacing(&self) -> f32 {
        2.0 * self.radius
    }

    /// Whether the particles need a neighbour search, because they collide with each other.
    pub(crate) fn is_searched(&self) -> bool {
        self.kind != Kind::Debris && self.fabric.as_ref().is_none_or(|fabric| fabric.collides_with_itself)
    }

    /// Roughly the time that a particle takes to fall its own width, which is the time scale of its motion.
    fn fall_time(&self, tick: &schema::Tick) -> f32 {
        (self.spacing() / tick.gravity.length().max(EARTH_GRAVITY)).sqrt()
    }

    /// How many steps the particles take in each of the world's substeps.
    pub(crate) fn steps(&self, tick: &schema::Tick) -> u32 {
        let longest_step = match self.kind {
            Kind::Fluid | Kind::Grains => STEP_OVER_FALL_TIME * self.fall_time(tick),
            Kind::Debris => tick.substep,
            Kind::Fabric => FABRIC_STEP,
        };
        self.substeps.unwrap_or(((tick.substep / longest_step).ceil() as u32).clamp(1, MAX_SUBSTEPS))
    }

    fn set_flags(&self, is_planar: bool) -> SetFlags {
        let mut flags = SetFlags::empty();
        if self.is_searched() {
            flags |= SetFlags::SEARCHED;
        }
        if matches!(self.kind, Kind::Fluid | Kind::Grains) {
            flags |= SetFlags::SORTED;
        }
        if self.pushes_bodies {
            flags |= SetFlags::PUSHES;
        }
        if is_planar {
            flags |= SetFlags::PLANAR;
        }
        if self.wind.is_some() {
            flags |= SetFlags::IN_AIR;
        }
        flags
    }

    /// The greatest attraction between two particles, in newtons, from surface tension or from cohesion.
    fn attraction(&self, is_planar: bool) -> f32 {
        let force_per_length = if self.kind == Kind::Fluid {
            TENSION_TO_ATTRACTION * self.surface_tension
        } else {
            self.spacing() * self.cohesion
        };
        // A planar world counts as one metre thick.
        let thickness = if is_planar { 1.0 } else { self.spacing() };
        thickness * force_per_length
    }

    /// The parameters of a set that follow from its matter and the tick. The other fields are left at zero.
    pub(crate) fn set_params(&self, tick: &schema::Tick, is_planar: bool) -> schema::SetParams {
        let spacing = self.spacing();
        let step = tick.substep / self.steps(tick) as f32;
        let search_radius = if self.kind == Kind::Fluid { FLUID_SEARCH_RADIUS } else { CONTACT_SEARCH_RADIUS };
        let viscosity = self.viscosity.unwrap_or(DEFAULT_VISCOSITY * spacing * spacing / self.fall_time(tick));
        schema::SetParams {
            flags: self.set_flags(is_planar),
            wind: self.wind.unwrap_or_default(),
            spacing,
            step,
            range: spacing * search_radius,
            friction: self.friction,
            restitution: self.restitution,
            viscosity: (VISCOSITY_TO_BLEND * viscosity * step / (spacing * spacing)).min(MAX_VISCOUS_BLEND),
            rest_density: if is_planar { SQUARE_LATTICE_DENSITY } else { CUBIC_LATTICE_DENSITY },
            attraction: self.attraction(is_planar),
            category: self.category,
            mask: self.mask,
            ..Default::default()
        }
    }
}
