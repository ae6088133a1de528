//! What a set of particles is made of, and the solver's parameters that follow from that.

use glam::Vec3;

use super::Fabric;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{self, MatterKind, SetFlags, SetHead};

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
/// Particles meet every shape and the others of their own set, and with [`meets_sets`](Self::meets_sets) those of other
/// sets. The cheapest way to mix fluids is to give one set particles of different
/// [densities](crate::Particle::density).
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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) meets_sets: bool,
}

/// The radius of a fluid's neighbour search, in spacings. The smoothing kernel has a support of 1.8, but is under a
/// thousandth of its peak from 1.62 on, and the rest allows for motion.
const FLUID_SEARCH_RADIUS: f32 = 1.7;
/// The radius of any other neighbour search, in spacings. Contacts begin at 1, and the rest allows for motion.
const CONTACT_SEARCH_RADIUS: f32 = 1.5;
const MAX_SUBSTEPS: u32 = 16;
const MAX_ITERATIONS: u32 = 16;
/// The radii of two sets that meet may differ by this factor.
const MAX_RADIUS_RATIO: f32 = 8.0;

/// Weaker gravity than this, in m/s², does not lengthen a set's steps.
const EARTH_GRAVITY: f32 = 9.81;
/// The longest default step of grains and of a viscous fluid, as a fraction of [`Matter::fall_time`].
const STEP_OVER_FALL_TIME: f32 = 0.03;
/// The same for any other fluid, while it is shallow.
const SHALLOW_STEP_OVER_FALL_TIME: f32 = 0.045;
/// A fluid is shallow up to this many spacings.
const SHALLOW_DEPTH: f32 = 20.0;
/// A deep fluid takes up to this many times the steps of a shallow one.
const DEEP_STEP_FACTOR: f32 = 4.0;
/// The longest default step of a fabric, in seconds.
pub(super) const FABRIC_STEP: f32 = 1.0 / 900.0;
/// The default kinematic viscosity, in squared spacings per [`Matter::fall_time`].
const DEFAULT_VISCOSITY: f32 = 0.02;
/// Viscosity acts only once in a tick if it then evens out at most this fraction of a difference in velocity.
const MAX_BLEND_PER_TICK: f32 = 0.15;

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
            meets_sets: false,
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

    /// Cloth, a rope or a soft body. The radius is half its thickness. Shapes and other sets meet its triangles. A rope
    /// has none, and a fabric meets itself by its particles, so there a radius under half their spacing leaves gaps.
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

    /// Whether the particles meet those of the world's other sets. Two sets meet if either has this setting, and if
    /// each one's [`category`](Self::category) shares a bit with the other's [`mask`](Self::mask). Their radii may then
    /// differ by a factor of up to 8. The default is false.
    ///
    /// Sets that meet take the same steps, so water on cloth costs more than it does alone.
    pub fn meets_sets(self, meets_sets: bool) -> Self {
        Self { meets_sets, ..self }
    }

    /// How many steps the particles take in each of the world's substeps, from 1 to 16. Stiffness grows with the
    /// square of this. The default depends on the radius and on gravity, and for a fluid it follows the depth, to keep
    /// the fluid within 3% of its volume.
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

    /// Whether a set of this meets another set of its world.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.meets_sets || other.meets_sets) && self.category & other.mask != 0 && other.category & self.mask != 0
    }

    /// Refuses a radius that is too far from that of another set which this one would meet.
    pub(crate) fn check_beside(&self, other: &Self) -> Result<()> {
        let range = other.radius / MAX_RADIUS_RATIO..=other.radius * MAX_RADIUS_RATIO;
        if self.meets(other) && !range.contains(&self.radius) {
            let requirement =
                format!("within a factor of {MAX_RADIUS_RATIO} of {}, which a set that it meets has", other.radius);
            return Err(check::invalid("radius", self.radius, requirement));
        }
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

    /// The rate at which viscosity evens out the velocities of neighbours, in 1/s.
    fn viscous_rate(&self, tick: &schema::Tick) -> f32 {
        let area = self.spacing() * self.spacing();
        VISCOSITY_TO_BLEND * self.viscosity.unwrap_or(DEFAULT_VISCOSITY * area / self.fall_time(tick)) / area
    }

    /// Whether a fluid's viscosity or its surface tension has to act in every step.
    fn is_viscous(&self, tick: &schema::Tick) -> bool {
        self.kind == Kind::Fluid
            && (self.surface_tension > 0.0 || self.viscous_rate(tick) * tick.dt > MAX_BLEND_PER_TICK)
    }

    /// The fewest and the most steps that the particles take in each of the world's substeps.
    fn step_counts(&self, tick: &schema::Tick) -> [u32; 2] {
        let fall_time = self.fall_time(tick);
        let deep_step = SHALLOW_STEP_OVER_FALL_TIME * fall_time / DEEP_STEP_FACTOR;
        let step_lengths = match self.kind {
            Kind::Fluid if self.is_viscous(tick) => [STEP_OVER_FALL_TIME * fall_time, deep_step],
            Kind::Fluid => [SHALLOW_STEP_OVER_FALL_TIME * fall_time, deep_step],
            Kind::Grains => [STEP_OVER_FALL_TIME * fall_time; 2],
            Kind::Debris => [tick.substep; 2],
            Kind::Fabric => [FABRIC_STEP; 2],
        };
        step_lengths.map(|step| self.substeps.unwrap_or(((tick.substep / step).ceil() as u32).clamp(1, MAX_SUBSTEPS)))
    }

    /// The steps in a substep, with a fraction, at which a fluid of this depth is compressed no more than a shallow
    /// one.
    pub(crate) fn steps_for_depth(&self, tick: &schema::Tick, depth: f32) -> f32 {
        let shallow_steps = tick.substep / (SHALLOW_STEP_OVER_FALL_TIME * self.fall_time(tick));
        shallow_steps * (depth / (SHALLOW_DEPTH * self.spacing())).sqrt()
    }

    fn set_flags(&self, tick: &schema::Tick, is_planar: bool) -> SetFlags {
        let mut flags = SetFlags::empty();
        if self.is_searched() {
            flags |= SetFlags::SEARCHED;
        }
        if self.is_viscous(tick) {
            flags |= SetFlags::VISCOUS;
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
        let search_radius = if self.kind == Kind::Fluid { FLUID_SEARCH_RADIUS } else { CONTACT_SEARCH_RADIUS };
        let [min_steps, max_steps] = self.step_counts(tick);
        let kind = match self.kind {
            Kind::Fluid => MatterKind::Fluid,
            Kind::Grains => MatterKind::Grains,
            Kind::Debris => MatterKind::Debris,
            Kind::Fabric => MatterKind::Fabric,
        };
        let flags = self.set_flags(tick, is_planar);
        schema::SetParams {
            head: SetHead { kind: kind.into(), flags, spacing, iterations: self.iterations, ..SetHead::default() },
            wind: self.wind.unwrap_or_default(),
            min_steps,
            max_steps,
            range: spacing * search_radius,
            cell_width: spacing * search_radius,
            friction: self.friction,
            restitution: self.restitution,
            viscosity: self.viscous_rate(tick),
            rest_density: if is_planar { SQUARE_LATTICE_DENSITY } else { CUBIC_LATTICE_DENSITY },
            attraction: self.attraction(is_planar),
            category: self.category,
            mask: self.mask,
            ..Default::default()
        }
    }
}
