//! The definition that a body is made from.

use glam::{DVec3, Quat, Vec3};

use crate::base::id::GroupId;
use crate::base::math::Pose;
use crate::model::{BodyProperties, Breakable, Shape};
use crate::shape::MassOverride;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum BodyType {
    /// Only a teleport moves the body.
    Static,
    /// The body follows its velocity or a target pose. It pushes dynamic bodies and is not pushed back.
    Kinematic,
    /// Gravity, forces, contacts and joints move the body.
    Dynamic,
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
    #[serde(rename = "traits")]
    pub(crate) properties: BodyProperties,
    /// What replaces parts of the mass that the shapes give.
    pub(crate) mass: MassOverride,
    pub(crate) user_data: u64,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) is_asleep: bool,
    pub(crate) is_enabled: bool,
    pub(crate) streams_contacts: bool,
    pub(crate) group: Option<GroupId>,
    /// The lifetime in seconds.
    pub(crate) lifetime: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) breakable: Option<Box<Breakable>>,
}

impl Body {
    /// A body at rest at the origin, with no shapes.
    pub fn new(body_type: BodyType) -> Self {
        Self {
            body_type,
            pose: Pose::default(),
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            properties: BodyProperties::default(),
            mass: MassOverride::default(),
            user_data: 0,
            shapes: Vec::new(),
            is_asleep: false,
            is_enabled: true,
            streams_contacts: false,
            group: None,
            lifetime: None,
            breakable: None,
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
        // Most bodies have one shape, and a vector would begin with room for four.
        if self.shapes.is_empty() {
            self.shapes.reserve_exact(1);
        }
        self.shapes.push(shape);
        self
    }

    /// Sets the position of the body's origin, in world space.
    pub fn at(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Sets the body's rotation. The quaternion is normalised.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// Sets the velocity of the body's centre of mass, in m/s. A static body cannot have one.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets the body's angular velocity about world axes, in rad/s. A static body cannot have one.
    pub fn angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Sets whether the body starts asleep, with no velocity. It wakes at once if it touches something that is awake.
    pub fn asleep(mut self, is_asleep: bool) -> Self {
        self.is_asleep = is_asleep;
        self
    }

    /// Sets whether the body takes part in the simulation and in queries. The default is true.
    pub fn enabled(mut self, is_enabled: bool) -> Self {
        self.is_enabled = is_enabled;
        self
    }

    /// Sets whether [`World::contacts`](crate::World::contacts) lists the body's contacts, with their forces.
    pub fn stream_contacts(mut self, streams: bool) -> Self {
        self.streams_contacts = streams;
        self
    }

    /// Puts the body in a group.
    pub fn group(mut self, group: GroupId) -> Self {
        self.group = Some(group);
        self
    }

    /// Has the body removed after so many seconds, with an [`EventKind::Removed`](crate::EventKind::Removed).
    pub fn lifetime(mut self, seconds: f32) -> Self {
        self.lifetime = Some(seconds);
        self
    }

    /// Makes the body of the pieces of a fracture, which come apart where their bonds give. It has to have one shape,
    /// at its origin, whose geometry is from [`World::add_fracture`](crate::World::add_fracture).
    ///
    /// Each [piece](crate::BodyRef::pieces) is a dynamic body with that shape's material, and with this body's
    /// properties, group, lifetime and user data. This body, the *whole*, goes on as what is left: the anchored pieces
    /// if it is static or kinematic, and otherwise the heaviest fragment, or one that a joint holds. To remove it
    /// removes every piece.
    pub fn breakable(self, breakable: Breakable) -> Self {
        Self { breakable: Some(Box::new(breakable)), ..self }
    }

    /// Replaces parts of the mass properties that the body's shapes give. A body whose shapes have no mass counts as a
    /// solid ball of 1 kg with a radius of 1 m.
    pub fn mass_override(self, mass: MassOverride) -> Self {
        Self { mass, ..self }
    }

    /// Attaches a number of your own, which events and queries give back.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
