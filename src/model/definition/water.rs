//! Water without particles: a box that floats bodies, and the waves on it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::base::check;
use crate::base::error::Result;
use crate::base::math::Pose;

/// The gravity that gives a wave its default speed, in m/s².
const EARTH_GRAVITY: f32 = 9.81;

/// A train of sine waves on [`Water`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Wave {
    amplitude: f32,
    wavelength: f32,
    direction: Vec2,
    speed: f32,
    phase: f32,
}

impl Wave {
    /// Waves whose crests rise `amplitude` over the still surface, and travel in a `direction` along the x and the z of
    /// the water's box.
    pub fn new(amplitude: f32, wavelength: f32, direction: impl Into<Vec2>) -> Self {
        let speed = (EARTH_GRAVITY * wavelength / std::f32::consts::TAU).sqrt();
        Self { amplitude, wavelength, direction: direction.into(), speed, phase: 0.0 }
    }

    /// The speed of the crests. The default is that of deep water on Earth, in m/s.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The angle of the sine at the middle of the box at time zero, in radians. The default is 0.
    pub fn phase(self, phase: f32) -> Self {
        Self { phase, ..self }
    }

    pub(crate) fn amplitude(self) -> f32 {
        self.amplitude
    }

    /// The angle that the sine advances by for each metre along x and z.
    pub(crate) fn wave_vector(self) -> DVec2 {
        self.direction.as_dvec2().normalize() * (TAU / f64::from(self.wavelength))
    }

    /// The angle that it falls back by in a second.
    pub(crate) fn frequency(self) -> f64 {
        TAU * f64::from(self.speed) / f64::from(self.wavelength)
    }

    pub(crate) fn angle_at(self, point: DVec2, time: f64) -> f64 {
        self.wave_vector().dot(point) - self.frequency() * time + f64::from(self.phase)
    }

    fn check(self) -> Result<()> {
        check::not_negative("a wave's amplitude", self.amplitude)?;
        check::size("a wave's wavelength", self.wavelength)?;
        check::direction("a wave's direction", self.direction.extend(0.0))?;
        check::not_negative("a wave's speed", self.speed)?;
        check::coefficient("a wave's phase", self.phase)?;
        Ok(())
    }
}

/// A box of water, for [`Field::water`](crate::Field::water). Its surface is the box's top face, moved by its waves.
///
/// Each shape is lifted by the weight of the water that it displaces, at the centre of that volume, so a boat rights
/// itself. A body that enters or leaves raises an [event](crate::EventKind::WaterEnter). Particles do not feel it.
///
/// ```
/// # use talus_physics::*;
/// let mut world = World::headless(WorldConfig::default())?;
/// let lake = Water::new([0.0, -5.0, 0.0], [40.0, 10.0, 40.0]);
/// world.add_field(Field::water(lake))?;
/// let plank = Shape::new(world.add_geometry(Geometry::cuboid([2.0, 0.4, 2.0]))?).density(250.0);
/// let raft = world.add_body(Body::dynamic().with(plank))?;
/// for _ in 0..300 {
///     world.step()?;
/// }
/// // A quarter of it is under water.
/// assert!((world.body(raft)?.position()?.y - 0.1).abs() < 0.005);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Water {
    pub(crate) pose: Pose,
    pub(crate) size: Vec3,
    pub(crate) density: f32,
    pub(crate) linear_drag: f32,
    pub(crate) drag_coefficient: f32,
    pub(crate) current: Vec3,
    waves: [Option<Wave>; Self::MAX_WAVES],
    /// This counts the waves that did not fit too, so that the check can refuse them.
    wave_count: usize,
}

impl Water {
    /// The most trains of waves on one box.
    pub const MAX_WAVES: usize = 4;

    /// Still fresh water, in a box with these full edge lengths.
    pub fn new(center: impl Into<DVec3>, size: impl Into<Vec3>) -> Self {
        Self {
            pose: Pose::new(center, glam::Quat::IDENTITY),
            size: size.into(),
            density: 1000.0,
            linear_drag: 1.0,
            drag_coefficient: 0.8,
            current: Vec3::ZERO,
            waves: [None; Self::MAX_WAVES],
            wave_count: 0,
        }
    }

    /// Turns the box about its centre, such as to lay a river down a slope. The lift stays opposite to gravity.
    pub fn rotated(self, rotation: glam::Quat) -> Self {
        Self { pose: Pose::new(self.pose.position, rotation), ..self }
    }

    /// The density, in kg/m³. The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The rate at which a submerged body takes on the water's velocity, in 1/s. A floating body has it times its
    /// submerged share, and its bobbing is damped too. The default is 1.
    pub fn linear_drag(self, linear_drag: f32) -> Self {
        Self { linear_drag, ..self }
    }

    /// The coefficient of the drag that grows with the square of the speed. The area is that of a cube of the submerged
    /// volume. The default is 0.8.
    pub fn drag_coefficient(self, drag_coefficient: f32) -> Self {
        Self { drag_coefficient, ..self }
    }

    /// The water's velocity, in world axes. It does not carry the waves along.
    pub fn current(self, current: impl Into<Vec3>) -> Self {
        Self { current: current.into(), ..self }
    }

    /// Adds a train of waves. Those of up to [`MAX_WAVES`](Self::MAX_WAVES) add up.
    pub fn wave(mut self, wave: Wave) -> Self {
        if let Some(place) = self.waves.get_mut(self.wave_count) {
            *place = Some(wave);
        }
        Self { wave_count: self.wave_count + 1, ..self }
    }

    /// The point of the surface that is over or under a point, along the box's own y. It goes on past the box's sides.
    /// The state after a tick has the `time` of that tick's number times [its length](crate::Clock::tick_seconds).
    pub fn surface_point(&self, point: impl Into<DVec3>, time: f64) -> DVec3 {
        let across = self.across(point.into());
        let rise: f64 = self.waves().map(|wave| f64::from(wave.amplitude) * wave.angle_at(across, time).sin()).sum();
        let height = 0.5 * f64::from(self.size.y) + rise;
        self.pose.position + self.rotation() * DVec3::new(across.x, height, across.y)
    }

    /// The surface's upward unit normal at that [point](Self::surface_point).
    pub fn surface_normal(&self, point: impl Into<DVec3>, time: f64) -> Vec3 {
        let across = self.across(point.into());
        let slope_of = |wave: Wave| wave.wave_vector() * f64::from(wave.amplitude) * wave.angle_at(across, time).cos();
        let slope: DVec2 = self.waves().map(slope_of).sum();
        (self.rotation() * DVec3::new(-slope.x, 1.0, -slope.y)).normalize().as_vec3()
    }

    pub(crate) fn rotation(&self) -> glam::DQuat {
        self.pose.rotation.as_dquat().normalize()
    }

    /// A point's x and z in the box's frame.
    pub(crate) fn across(&self, point: DVec3) -> DVec2 {
        (self.rotation().inverse() * (point - self.pose.position)).xz()
    }

    pub(crate) fn waves(&self) -> impl Iterator<Item = Wave> {
        self.waves.into_iter().flatten()
    }

    /// A number for each train of waves, and zero for each that is missing.
    pub(crate) fn of_waves<T: Default>(&self, number: impl Fn(Wave) -> T) -> [T; Self::MAX_WAVES] {
        self.waves.map(|wave| wave.map(&number).unwrap_or_default())
    }

    /// How far the surface can rise.
    pub(crate) fn highest_crest(&self) -> f32 {
        self.waves().map(Wave::amplitude).sum()
    }

    /// Checks all but the box, which is checked as any field's region is.
    pub(crate) fn check(&self) -> Result<()> {
        check::positive("the water's density", self.density)?;
        check::not_negative("linear_drag", self.linear_drag)?;
        check::not_negative("drag_coefficient", self.drag_coefficient)?;
        check::local("current", self.current)?;
        check::within("the number of waves", self.wave_count, 0..=Self::MAX_WAVES)?;
        self.waves().try_for_each(Wave::check)
    }
}
