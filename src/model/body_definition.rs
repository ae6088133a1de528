//! The definition that a body is made from.

use glam::{DVec3, Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::GroupId;
use crate::base::math::{Axes, Pose};
use crate::model::Shape;
use crate::schema::BodyFlags;
use crate::shape::MassOverride;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum BodyType {
    /// Nothing but a teleport.
    Static,
    /// Its velocity or a target pose. It pushes dynamic bodies and is not pushed back.
    Kinematic,
    /// Gravity, forces and contacts.
    Dynamic,
}

impl BodyType {
    pub(crate) fn flag(self) -> BodyFlags {
        match self {
            Self::Static => BodyFlags::empty(),
            Self::Kinematic => BodyFlags::KINEMATIC,
            Self::Dynamic => BodyFlags::DYNAMIC,
        }
    }
}

/// The properties of a body that only edits change.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Traits {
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
    /// Whether it is mirrored even if the world's mirror is off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_always_mirrored: bool,
    pub is_bullet: bool,
    pub spins_fast: bool,
}

impl Traits {
    pub fn check(self) -> Result<Self> {
        check::not_negative("linear_damping", self.linear_damping)?;
        check::not_negative("angular_damping", self.angular_damping)?;
        check::coefficient("gravity_scale", self.gravity_scale)?;
        check::not_negative("max_speed", self.max_speed.unwrap_or(0.0))?;
        check::not_negative("max_angular_speed", self.max_angular_speed.unwrap_or(0.0))?;
        check::not_negative("sleep_threshold", self.sleep_threshold.unwrap_or(0.0))?;
        check::finite("force", self.force)?;
        check::finite("torque", self.torque)?;
        Ok(self)
    }
}

/// The definition of a body, for [`World::add_body`](crate::World::add_body), which checks it.
/// [`BodyMut`](crate::BodyMut) changes any of it later.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Body {
    pub(crate) body_type: BodyType,
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    pub(crate) traits: Traits,
    pub(crate) mass: MassOverride,
    pub(crate) user_data: u64,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) is_asleep: bool,
    pub(crate) is_enabled: bool,
    pub(crate) streams_contacts: bool,
    pub(crate) group: Option<GroupId>,
    pub(crate) lifetime: Option<f32>,
}

impl Body {
    /// A body at rest at the origin, with no shapes.
    pub fn new(body_type: BodyType) -> Self {
        let traits = Traits {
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
        };
        Self {
            body_type,
            pose: Pose::default(),
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            traits,
            mass: MassOverride::default(),
            user_data: 0,
            shapes: Vec::new(),
            is_asleep: false,
            is_enabled: true,
            streams_contacts: false,
            group: None,
            lifetime: None,
        }
    }

    /// A [dynamic](BodyType::Dynamic) body.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// A [kinematic](BodyType::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A [static](BodyType::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// Adds a shape.
    pub fn with(mut self, shape: Shape) -> Self {
        self.shapes.push(shape);
        self
    }

    /// Where its origin is.
    pub fn at(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// How it is turned. The quaternion is normalised.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// The velocity of its centre of mass, in m/s. A static body cannot have one.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Its spin about world axes, in rad/s. A static body cannot have one.
    pub fn angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Its velocity decays as `exp(-damping * t)`. The default is 0.
    pub fn linear_damping(mut self, damping: f32) -> Self {
        self.traits.linear_damping = damping;
        self
    }

    /// Its spin decays as `exp(-damping * t)`. The default is 0.
    pub fn angular_damping(mut self, damping: f32) -> Self {
        self.traits.angular_damping = damping;
        self
    }

    /// Multiplies the world's gravity. The default is 1.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.traits.gravity_scale = scale;
        self
    }

    /// The world axes along which a dynamic body's centre of mass cannot move.
    pub fn lock_translation(mut self, axes: Axes) -> Self {
        self.traits.locked_translation = axes;
        self
    }

    /// The world axes about which a dynamic body cannot turn.
    pub fn lock_rotation(mut self, axes: Axes) -> Self {
        self.traits.locked_rotation = axes;
        self
    }

    /// Whether it precesses and tumbles, as it does by default, or keeps its axis of spin.
    /// A body with a rotation lock never does.
    pub fn gyroscopic(mut self, gyroscopic: bool) -> Self {
        self.traits.gyroscopic = gyroscopic;
        self
    }

    /// Whether it is kept from passing through dynamic bodies, as every body is from passing through static and
    /// kinematic ones. Any body meets a dynamic one that lies on its course as a tick starts. A bullet also does
    /// after a ricochet or a blow within the tick, at the cost of a search whenever it is fast.
    pub fn bullet(mut self, is_bullet: bool) -> Self {
        self.traits.is_bullet = is_bullet;
        self
    }

    /// A speed cap in m/s, where that is below the world's.
    pub fn max_speed(mut self, speed: f32) -> Self {
        self.traits.max_speed = Some(speed);
        self
    }

    /// A cap on its spin in rad/s, where that is below the world's.
    pub fn max_angular_speed(mut self, speed: f32) -> Self {
        self.traits.max_angular_speed = Some(speed);
        self
    }

    /// Whether the world's cap on spin holds for each substep instead of each tick. This is for wheels, which
    /// are round about the axis that they spin on.
    pub fn fast_spin(mut self, spins_fast: bool) -> Self {
        self.traits.spins_fast = spins_fast;
        self
    }

    /// A force in newtons and world axes, at the centre of mass, that acts until it is changed.
    pub fn constant_force(mut self, force: impl Into<Vec3>) -> Self {
        self.traits.force = force.into();
        self
    }

    /// A torque in N·m and world axes that acts until it is changed.
    pub fn constant_torque(mut self, torque: impl Into<Vec3>) -> Self {
        self.traits.torque = torque.into();
        self
    }

    /// Whether it may sleep, as it may by default. One that may not keeps its island awake.
    pub fn may_sleep(mut self, may_sleep: bool) -> Self {
        self.traits.may_sleep = may_sleep;
        self
    }

    /// Whether it starts asleep, with no velocity. It wakes at once if it touches something that is awake.
    pub fn asleep(mut self, is_asleep: bool) -> Self {
        self.is_asleep = is_asleep;
        self
    }

    /// It counts as resting while no point of it is this fast. The default is 0.05 length units a second.
    pub fn sleep_threshold(mut self, speed: f32) -> Self {
        self.traits.sleep_threshold = Some(speed);
        self
    }

    /// Whether it takes part in the simulation and in queries, as it does by default.
    pub fn enabled(mut self, is_enabled: bool) -> Self {
        self.is_enabled = is_enabled;
        self
    }

    /// Whether its state is read back while [`WorldConfig::mirror`](crate::WorldConfig::mirror) is on, as it is by
    /// default. If not, it costs no readback and still raises events, but its getters give
    /// [`Error::NotMirrored`](crate::Error::NotMirrored), and host queries and characters do not see it. A static body
    /// is always mirrored.
    pub fn mirrored(mut self, is_mirrored: bool) -> Self {
        self.traits.is_mirrored = is_mirrored;
        self
    }

    /// Whether its state is read back whatever [`WorldConfig::mirror`](crate::WorldConfig::mirror) and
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
        self.traits.is_always_mirrored = is_always_mirrored;
        self
    }

    /// Whether its contacts, with their forces, are in [`World::contacts`](crate::World::contacts).
    pub fn stream_contacts(mut self, streams: bool) -> Self {
        self.streams_contacts = streams;
        self
    }

    /// The group that it is in.
    pub fn group(mut self, group: GroupId) -> Self {
        self.group = Some(group);
        self
    }

    /// The seconds after which it is removed, with [`EventKind::Removed`](crate::EventKind::Removed).
    pub fn lifetime(mut self, seconds: f32) -> Self {
        self.lifetime = Some(seconds);
        self
    }

    /// Replaces parts of the mass that its shapes give. Where they give none, that is a ball of 1 kg and 1 m.
    pub fn mass_override(self, mass: MassOverride) -> Self {
        Self { mass, ..self }
    }

    /// A number of your own.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
