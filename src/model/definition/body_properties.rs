//! The properties of a body that only edits change: their defaults, checks and builders, and their form on the GPU.
//!
//! A new property goes in this file, in `schema::Dynamics`, and with its getter and setter in
//! `world/body/properties.rs`. The functions below name every field, so one that is forgotten fails to compile.

use glam::Vec3;

use super::Body;
use crate::base::check;
use crate::base::error::Result;
use crate::base::math::Axes;
use crate::base::plane::Plane;
use crate::schema::{BodyFlags, Dynamics, Locks, MAX_SOLVER_ITERATIONS};
use crate::shape::Mass;

/// What becomes of a [projectile](Body::on_hit) at its first hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum OnHit {
    /// It is removed, with an [`EventKind::Removed`](crate::EventKind::Removed).
    Remove,
    /// It [sticks](crate::BodyRef::is_stuck) where it struck, and from then on follows that shape, weighs nothing and
    /// touches nothing. It is removed if that shape is removed or disabled, or its filters change. Setting its
    /// position frees it, to strike once more.
    Stick,
}

/// The builders of [`Body`] below say what each property means.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct BodyProperties {
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub locked_translation: Axes,
    pub locked_rotation: Axes,
    pub gyroscopic: bool,
    pub max_speed: Option<f32>,
    pub max_angular_speed: Option<f32>,
    pub force: Vec3,
    pub torque: Vec3,
    pub may_sleep: bool,
    pub sleep_threshold: Option<f32>,
    pub is_mirrored: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_always_mirrored: bool,
    pub is_bullet: bool,
    pub spins_fast: bool,
    #[serde(default)]
    pub solver_iterations: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_hit: Option<OnHit>,
}

/// Passes the list of the properties that are plain `f32`s to another macro, which makes their scene keys or their 2D
/// builders. A row has the name of the field, which is also that of the builder, the getter and the key, then the
/// builder's parameter, and then the setter. A test fails if such a field is left out.
macro_rules! with_body_scalars {
    ($apply:ident) => {
        $apply! {
            linear_damping(damping), set_linear_damping;
            angular_damping(damping), set_angular_damping;
            gravity_scale(scale), set_gravity_scale;
        }
    };
}

pub(crate) use with_body_scalars;

impl Default for BodyProperties {
    fn default() -> Self {
        Self {
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locked_translation: Axes::NONE,
            locked_rotation: Axes::NONE,
            gyroscopic: true,
            max_speed: None,
            max_angular_speed: None,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            may_sleep: true,
            sleep_threshold: None,
            is_mirrored: true,
            is_always_mirrored: false,
            is_bullet: false,
            spins_fast: false,
            solver_iterations: 0,
            on_hit: None,
        }
    }
}

impl BodyProperties {
    /// Checks every value. In a planar world the force has to lie in the plane, and the torque has to turn within it.
    pub fn check(&self, plane: Plane) -> Result<()> {
        self.check_ranges()?;
        plane.vector("force", self.force)?;
        plane.spin("torque", self.torque)?;
        Ok(())
    }

    pub(in crate::model) fn check_ranges(&self) -> Result<()> {
        let Self {
            linear_damping,
            angular_damping,
            gravity_scale,
            max_speed,
            max_angular_speed,
            force,
            torque,
            sleep_threshold,
            solver_iterations,
            // Any value of these is valid.
            locked_translation: _,
            locked_rotation: _,
            gyroscopic: _,
            may_sleep: _,
            is_mirrored: _,
            is_always_mirrored: _,
            is_bullet: _,
            spins_fast: _,
            on_hit: _,
        } = *self;
        check::not_negative("linear_damping", linear_damping)?;
        check::not_negative("angular_damping", angular_damping)?;
        check::coefficient("gravity_scale", gravity_scale)?;
        check::not_negative("max_speed", max_speed.unwrap_or(0.0))?;
        check::not_negative("max_angular_speed", max_angular_speed.unwrap_or(0.0))?;
        check::not_negative("sleep_threshold", sleep_threshold.unwrap_or(0.0))?;
        check::within("solver_iterations", solver_iterations, 0..=MAX_SOLVER_ITERATIONS)?;
        check::finite("force", force)?;
        check::finite("torque", torque)?;
        Ok(())
    }

    /// The GPU's record of a body with these properties. `reach` is an upper bound on the distance from its centre of
    /// mass to its furthest point.
    pub(in crate::model) fn dynamics(&self, mass: Mass, reach: f32, is_planar: bool) -> Dynamics {
        let Self {
            linear_damping,
            angular_damping,
            gravity_scale,
            mut locked_translation,
            mut locked_rotation,
            gyroscopic,
            max_speed,
            max_angular_speed,
            force,
            torque,
            sleep_threshold,
            spins_fast,
            solver_iterations,
            // This reaches the GPU in the flags of the shapes.
            on_hit: _,
            // These reach the GPU through `option_flags`.
            may_sleep: _,
            is_mirrored: _,
            is_always_mirrored: _,
            is_bullet: _,
        } = *self;
        if is_planar {
            locked_translation = locked_translation | Axes::Z;
            locked_rotation = locked_rotation | Axes::X | Axes::Y;
        }
        let turns_freely = locked_rotation == Axes::NONE;
        let (inverse_mass, principal_axes, mut inverse_moments) = mass.inverse();
        if turns_freely {
            inverse_moments = with_bounded_slenderness(inverse_moments, inverse_mass / (reach * reach));
        }
        // A body whose moments are all equal, such as a ball or a cube, has no gyroscopic torque.
        let has_unequal_moments = inverse_moments.min_element() < inverse_moments.max_element();
        Dynamics {
            center: mass.center.as_vec3(),
            inverse_mass,
            principal_axes: principal_axes.to_array(),
            inverse_moments,
            locks: Locks::new(locked_translation, locked_rotation),
            force,
            gravity_scale,
            torque,
            gyroscopic: u32::from(gyroscopic && turns_freely && has_unequal_moments),
            linear_damping,
            angular_damping,
            max_speed: max_speed.unwrap_or(f32::MAX),
            max_spin: max_angular_speed.unwrap_or(f32::MAX),
            // The sleep test multiplies spin by the reach, and a body with no shapes has to stop turning too.
            reach: if reach > 0.0 { reach } else { 1.0 },
            // A negative value tells the GPU to use the world's threshold.
            sleep_speed: sleep_threshold.unwrap_or(-1.0),
            spins_fast: spins_fast.into(),
            solver_iterations,
        }
    }

    /// The body's flags that follow from these properties. `is_hidden` says whether it is left out of reports.
    pub(in crate::model) fn option_flags(&self, is_hidden: bool) -> BodyFlags {
        BodyFlags::HIDDEN.when(is_hidden)
            | BodyFlags::NEVER_SLEEPS.when(!self.may_sleep)
            | BodyFlags::BULLET.when(self.is_bullet)
    }
}

/// Raises the moment of inertia about a needle's long axis to at least `1 / MAX_RATIO` of its largest moment.
///
/// With the true moment, one substep of friction spins a needle to many times the cap on spin, and the cap then takes
/// away its toppling along with that spin. The solver's `f32` tensor in world axes could not hold such a ratio either.
/// A user may override one moment with a vast value to keep a body upright. That must not raise the others, so the
/// largest moment counts here as at most the mass times the square of the reach.
fn with_bounded_slenderness(inverse_moments: Vec3, inverse_moment_at_reach: f32) -> Vec3 {
    const MAX_RATIO: f32 = 3e4;
    inverse_moments.min(Vec3::splat(MAX_RATIO * inverse_moments.min_element().max(inverse_moment_at_reach)))
}

impl Body {
    /// Makes the body's velocity decay as `exp(-damping * t)`. The default is 0.
    pub fn linear_damping(mut self, damping: f32) -> Self {
        self.properties.linear_damping = damping;
        self
    }

    /// Makes the body's angular velocity decay as `exp(-damping * t)`. The default is 0.
    pub fn angular_damping(mut self, damping: f32) -> Self {
        self.properties.angular_damping = damping;
        self
    }

    /// Multiplies the world's gravity. The default is 1.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.properties.gravity_scale = scale;
        self
    }

    /// Sets the world axes along which a dynamic body's centre of mass cannot move.
    pub fn lock_translation(mut self, axes: Axes) -> Self {
        self.properties.locked_translation = axes;
        self
    }

    /// Sets the world axes about which a dynamic body cannot turn.
    pub fn lock_rotation(mut self, axes: Axes) -> Self {
        self.properties.locked_rotation = axes;
        self
    }

    /// Sets whether the body feels gyroscopic torque, which makes it precess and tumble. The default is true. A body
    /// with a rotation lock never feels it.
    pub fn gyroscopic(mut self, gyroscopic: bool) -> Self {
        self.properties.gyroscopic = gyroscopic;
        self
    }

    /// Sets whether the body is kept from passing through dynamic bodies, as every body is from passing through static
    /// and kinematic ones. Any body collides with a dynamic one that lies on its course as a tick starts. A bullet also
    /// collides if a ricochet or a blow changes its course within the tick, at the cost of a search whenever it is
    /// fast.
    #[doc(alias = "ccd")]
    pub fn bullet(mut self, is_bullet: bool) -> Self {
        self.properties.is_bullet = is_bullet;
        self
    }

    /// Makes the body a projectile, which the GPU ends in the tick of its first hit, so that it never strikes twice.
    /// That hit deals its blow as any other does, and always raises an [`EventKind::Hit`](crate::EventKind::Hit).
    #[doc(alias = "projectile")]
    pub fn on_hit(mut self, on_hit: OnHit) -> Self {
        self.properties.on_hit = Some(on_hit);
        self
    }

    /// Caps the body's speed, in m/s. The world's cap still applies.
    pub fn max_speed(mut self, speed: f32) -> Self {
        self.properties.max_speed = Some(speed);
        self
    }

    /// Caps the body's angular speed, in rad/s. The world's cap still applies.
    pub fn max_angular_speed(mut self, speed: f32) -> Self {
        self.properties.max_angular_speed = Some(speed);
        self
    }

    /// Sets whether the world's cap on angular speed is multiplied by the number of substeps for this body. This is for
    /// wheels, which are round about the axis that they spin on.
    pub fn fast_spin(mut self, spins_fast: bool) -> Self {
        self.properties.spins_fast = spins_fast;
        self
    }

    /// Asks for more of the solver's effort for the body's whole island, whatever load that bears. Each pass then goes
    /// over the island's contacts this many times, from 2 to 64, and solves its joints exactly. The default is zero,
    /// which leaves the effort to Talus. That is enough for heavy loads and tall stacks, so this is for what has to be
    /// exact under light loads too, or from its very first tick. In an island of more than 4,096 bodies the request is
    /// for the body's own contacts and the overloaded ones.
    pub fn solver_iterations(mut self, iterations: u32) -> Self {
        self.properties.solver_iterations = iterations;
        self
    }

    /// Sets a force that acts at the centre of mass until it is changed. It is in newtons and in world axes.
    pub fn constant_force(mut self, force: impl Into<Vec3>) -> Self {
        self.properties.force = force.into();
        self
    }

    /// Sets a torque that acts until it is changed. It is in N·m and in world axes.
    pub fn constant_torque(mut self, torque: impl Into<Vec3>) -> Self {
        self.properties.torque = torque.into();
        self
    }

    /// Sets whether the body may sleep. The default is true. A body that may not sleep keeps its island awake.
    pub fn may_sleep(mut self, may_sleep: bool) -> Self {
        self.properties.may_sleep = may_sleep;
        self
    }

    /// Sets the speed in m/s that every point of the body has to stay below for it to count as resting. The default is
    /// 0.05 length units a second.
    pub fn sleep_threshold(mut self, speed: f32) -> Self {
        self.properties.sleep_threshold = Some(speed);
        self
    }

    /// Sets whether the body's state is read back while [`WorldConfig::mirror`](crate::WorldConfig::mirror) is on, as
    /// it is by default. If not, it costs no readback and still raises events, but its getters give
    /// [`Error::NotMirrored`](crate::Error::NotMirrored), and host queries and characters do not see it. A static body
    /// is always mirrored.
    pub fn mirrored(mut self, is_mirrored: bool) -> Self {
        self.properties.is_mirrored = is_mirrored;
        self
    }

    /// Sets whether the body's state is read back whatever [`WorldConfig::mirror`](crate::WorldConfig::mirror) and
    /// [`mirrored`](Self::mirrored) say. In a world without a mirror, use it for the few bodies that the host has to
    /// see, such as the doors and platforms that a [`Character`](crate::Character) meets.
    ///
    /// ```
    /// # use talus_physics::*;
    /// let mut world = World::headless(WorldConfig::default().with_mirror(false))?;
    /// let panel = Shape::new(world.add_geometry(Geometry::cuboid([0.1, 2.0, 1.0]))?);
    /// let door = world.add_body(Body::kinematic().always_mirrored(true).with(panel))?;
    /// world.step()?;
    /// assert!(world.body(door)?.pose().is_ok());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn always_mirrored(mut self, is_always_mirrored: bool) -> Self {
        self.properties.is_always_mirrored = is_always_mirrored;
        self
    }
}
