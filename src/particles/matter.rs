use glam::Vec3;

use super::Fabric;
use crate::base::check;
use crate::base::error::Result;
use crate::schema;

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

/// In spacings: the reach of a fluid's kernel with a little to spare, and that of a contact with more.
const RANGES: [f32; 2] = [1.85, 1.5];
const MOST_SUBSTEPS: u32 = 16;

impl Matter {
    fn of(kind: Kind, radius: f32) -> Self {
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
        Self::of(Kind::Fluid, radius)
    }

    /// Grains, which heap up.
    pub fn granular(radius: f32) -> Self {
        Self::of(Kind::Grains, radius)
    }

    /// Particles that meet shapes but not each other, such as sparks and rain.
    pub fn debris(radius: f32) -> Self {
        Self::of(Kind::Debris, radius)
    }

    /// Cloth, a rope or a soft body. Shapes meet its particles, so a radius under half their spacing leaves gaps.
    pub fn fabric(radius: f32, fabric: Fabric) -> Self {
        Self { fabric: Some(fabric.into()), ..Self::of(Kind::Fabric, radius) }
    }

    /// Between particles; with a shape they take the geometric mean. The default is 0.6, and for a fluid 0.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Off shapes, from 0 to 1. The default is 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// A fluid's kinematic viscosity in m²/s. The default is just enough to calm it. The most that has any effect
    /// is 0.7 times the radius squared over the length of a step.
    pub fn viscosity(self, viscosity: f32) -> Self {
        Self { viscosity: Some(viscosity), ..self }
    }

    /// Of a fluid, in N/m. The default is 0.
    pub fn surface_tension(self, surface_tension: f32) -> Self {
        Self { surface_tension, ..self }
    }

    /// The pull that grains can bear, in pascals. The default is 0.
    pub fn cohesion(self, cohesion: f32) -> Self {
        Self { cohesion, ..self }
    }

    /// Puts it in air that moves at this velocity. By default there is no air.
    pub fn wind(self, velocity: impl Into<Vec3>) -> Self {
        Self { wind: Some(velocity.into()), ..self }
    }

    /// As [`Shape::category`](crate::Shape::category).
    pub fn category(self, category: u32) -> Self {
        Self { category, ..self }
    }

    /// As [`Shape::mask`](crate::Shape::mask).
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Whether it pushes the bodies that push it, as it does by default.
    pub fn pushes_bodies(self, pushes_bodies: bool) -> Self {
        Self { pushes_bodies, ..self }
    }

    /// Its steps in each of the world's substeps, from 1 to 16. It stiffens with the square of this. The default
    /// follows its radius and gravity, and keeps 20 layers of fluid within 3% of their volume.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps: Some(substeps), ..self }
    }

    /// The solver's passes in each step, from 1 to 16. The default is 1, since more steps do more for the same cost.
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
        check::within("substeps", self.substeps.unwrap_or(1), 1..=MOST_SUBSTEPS)?;
        check::within("iterations", self.iterations, 1..=16).map(drop)
    }

    pub(crate) fn spacing(&self) -> f32 {
        2.0 * self.radius
    }

    /// Whether its particles look for each other.
    pub(crate) fn is_searched(&self) -> bool {
        self.kind != Kind::Debris && self.fabric.as_ref().is_none_or(|fabric| fabric.collides_with_itself)
    }

    /// How long a particle takes to fall about its own width, which sets the pace of all that it does.
    fn fall_time(&self, tick: &schema::Tick) -> f32 {
        (self.spacing() / tick.gravity.length().max(9.81)).sqrt()
    }

    /// In each of the world's substeps.
    pub(crate) fn steps(&self, tick: &schema::Tick) -> u32 {
        let longest = match self.kind {
            Kind::Fluid | Kind::Grains => 0.03 * self.fall_time(tick),
            Kind::Debris => tick.substep,
            Kind::Fabric => 1.0 / 900.0,
        };
        self.substeps.unwrap_or(((tick.substep / longest).ceil() as u32).clamp(1, MOST_SUBSTEPS))
    }

    /// The part of its settings that it alone decides. The factors come from sums over a cubic lattice, or a square one.
    pub(crate) fn set_params(&self, tick: &schema::Tick, is_planar: bool) -> schema::SetParams {
        let (spacing, step, is_fluid) =
            (self.spacing(), tick.substep / self.steps(tick) as f32, self.kind == Kind::Fluid);
        let viscosity = self.viscosity.unwrap_or(0.02 * spacing * spacing / self.fall_time(tick));
        let flags = [
            (self.is_searched(), schema::SET_SEARCHED),
            (matches!(self.kind, Kind::Fluid | Kind::Grains), schema::SET_SORTED),
            (self.pushes_bodies, schema::SET_PUSHES),
            (is_planar, schema::SET_PLANAR),
            (self.wind.is_some(), schema::SET_IN_AIR),
        ];
        schema::SetParams {
            flags: flags.iter().map(|&(is_set, flag)| u32::from(is_set) * flag).sum(),
            wind: self.wind.unwrap_or_default(),
            spacing,
            step,
            range: spacing * RANGES[usize::from(!is_fluid)],
            friction: self.friction,
            restitution: self.restitution,
            viscosity: (2.6 * viscosity * step / (spacing * spacing)).min(0.45),
            lattice: if is_planar { 1.390 } else { 1.645 },
            attraction: if is_planar { 1.0 } else { spacing }
                * if is_fluid { 1.26 * self.surface_tension } else { spacing * self.cohesion },
            category: self.category,
            mask: self.mask,
            ..Default::default()
        }
    }
}
