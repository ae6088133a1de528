//! The component of a joint.

use bevy::prelude::*;

/// What a [`Joint`] lets its bodies do. An axis is in the frames of both.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// They move as one.
    Fixed,
    /// They turn freely about the anchor. Its coordinate is the twist about y.
    Spherical,
    /// They turn about an axis.
    Revolute(Vec3),
    /// They slide along an axis.
    Prismatic(Vec3),
    /// Their anchors stay this many metres apart, unless the joint has limits or a spring.
    Distance(f32),
}

/// The motor of a [`Joint`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointMotor {
    /// The speed that it drives the coordinate at, in rad/s or m/s.
    pub speed: f32,
    /// The most torque or force that it has, in N·m or N.
    pub max_force: f32,
}

/// The spring of a [`Joint`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointSpring {
    /// The frequency at which it swings its two bodies.
    pub hertz: f32,
    /// At 1 it does not overshoot.
    pub damping_ratio: f32,
}

/// Joins two bodies. It can be on any entity, and takes effect while both bodies exist. For the other kinds and
/// settings that Talus has, add a joint to the [`TalusWorld`](crate::TalusWorld).
///
/// A joint's *coordinate* is its angle in radians, or its translation or length in metres.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_talus::prelude::*;
/// # fn spawn(mut commands: Commands, frame: Entity, door: Entity) {
/// let hinge = Joint::revolute(frame, door, Vec3::Y).with_anchors(Vec3::ZERO, Vec3::NEG_X * 0.5);
/// commands.spawn(hinge.with_limits(0.0, 1.5));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(summary_tick)]
#[reflect(Component)]
#[must_use]
#[non_exhaustive]
pub struct Joint {
    /// What the joint allows.
    pub kind: JointKind,
    /// The first body.
    #[entities]
    pub body1: Entity,
    /// The second body.
    #[entities]
    pub body2: Entity,
    /// The joint's frame in the first body, unscaled. The coordinate is 0 where the two frames coincide.
    pub frame1: Isometry3d,
    /// The joint's frame in the second body.
    pub frame2: Isometry3d,
    /// The least and the greatest coordinate.
    pub limits: Option<[f32; 2]>,
    /// What drives the coordinate.
    pub motor: Option<JointMotor>,
    /// What pulls the coordinate back to 0, or to a distance joint's length.
    pub spring: Option<JointSpring>,
    /// The force in N at which the joint breaks: see [`JointBroken`](crate::JointBroken).
    pub break_force: Option<f32>,
    /// Whether the two bodies still collide with each other.
    pub collides: bool,
}

impl Joint {
    fn new(kind: JointKind, body1: Entity, body2: Entity) -> Self {
        Self {
            kind,
            body1,
            body2,
            frame1: Isometry3d::IDENTITY,
            frame2: Isometry3d::IDENTITY,
            limits: None,
            motor: None,
            spring: None,
            break_force: None,
            collides: false,
        }
    }

    /// A weld.
    pub fn fixed(body1: Entity, body2: Entity) -> Self {
        Self::new(JointKind::Fixed, body1, body2)
    }

    /// A ball and socket.
    pub fn spherical(body1: Entity, body2: Entity) -> Self {
        Self::new(JointKind::Spherical, body1, body2)
    }

    /// A hinge.
    pub fn revolute(body1: Entity, body2: Entity, axis: Vec3) -> Self {
        Self::new(JointKind::Revolute(axis), body1, body2)
    }

    /// A slider.
    pub fn prismatic(body1: Entity, body2: Entity, axis: Vec3) -> Self {
        Self::new(JointKind::Prismatic(axis), body1, body2)
    }

    /// A rod, or with limits from 0 a rope.
    pub fn distance(body1: Entity, body2: Entity, length: f32) -> Self {
        Self::new(JointKind::Distance(length), body1, body2)
    }

    /// Sets the origins of the two frames, each in its own body.
    pub fn with_anchors(mut self, anchor1: Vec3, anchor2: Vec3) -> Self {
        self.frame1.translation = anchor1.into();
        self.frame2.translation = anchor2.into();
        self
    }

    /// Sets the [`limits`](Self::limits).
    pub fn with_limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// Sets the [`motor`](Self::motor).
    pub fn with_motor(self, speed: f32, max_force: f32) -> Self {
        Self { motor: Some(JointMotor { speed, max_force }), ..self }
    }

    /// Sets the [`spring`](Self::spring).
    pub fn with_spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some(JointSpring { hertz, damping_ratio }), ..self }
    }

    /// Sets the [`break_force`](Self::break_force).
    pub fn with_break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }
}
