//! The definition that a shape is made from.

use glam::{Quat, Vec3};

use super::material::{Material, MixRule};
use super::tire::Tire;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::GeometryId;

/// The closing speed in m/s above which [`Shape::events`] raises hits.
const HIT_SPEED: f32 = 1.0;

/// The definition of a shape: a geometry, placed in a body, with a material.
/// [`ShapeMut`](crate::ShapeMut) changes any of it later.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
#[doc(alias = "collider")]
pub struct Shape {
    pub(crate) geometry: GeometryId,
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) material: Material,
    pub(crate) user_data: u64,
    pub(crate) material_tag: u32,
    pub(crate) surface_velocity: Vec3,
    pub(crate) category: u32,
    pub(crate) mask: u32,
    pub(crate) is_sensor: bool,
    pub(crate) has_contact_events: bool,
    pub(crate) hit_speed: Option<f32>,
    pub(crate) scale: Vec3,
    pub(crate) one_way: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tire: Option<Tire>,
}

impl Shape {
    /// A shape at its body's origin.
    pub fn new(geometry: GeometryId) -> Self {
        Self {
            geometry,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            material: Material::default(),
            user_data: 0,
            material_tag: 0,
            surface_velocity: Vec3::ZERO,
            category: 1,
            mask: u32::MAX,
            is_sensor: false,
            has_contact_events: false,
            hit_speed: None,
            scale: Vec3::ONE,
            one_way: None,
            tire: None,
        }
    }

    /// Sets the shape's position in its body's frame.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets the shape's rotation in its body's frame. The quaternion is normalised.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Stretches a mesh or a height field along its own axes. A negative factor mirrors it, and its triangles
    /// stay solid from the same side. A convex geometry cannot be scaled.
    pub fn scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Makes the shape a one-way platform, or with `None` solid from all sides. A platform stops only what meets it
    /// from within 60 degrees of `direction`, which is in its body's frame, and lets all else through. Queries see it
    /// from every side.
    pub fn one_way(self, direction: Option<Vec3>) -> Self {
        Self { one_way: direction, ..self }
    }

    /// Sets the density, in kg/m³. The default is 1,000, and a shape with 0 adds no mass.
    pub fn density(mut self, density: f32) -> Self {
        self.material.density = density;
        self
    }

    /// Sets the coefficient of Coulomb friction. The default is 0.6. A pair of shapes takes the geometric mean,
    /// unless one of them names [another rule](Self::friction_rule).
    pub fn friction(mut self, friction: f32) -> Self {
        self.material.friction = friction;
        self
    }

    /// Sets the ratio of the speed of a rebound to that of the impact, from 0 to 1. The default is 0. A pair of shapes
    /// takes the larger, unless one of them names [another rule](Self::restitution_rule).
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Names the rule by which the shape's friction mixes with another shape's, or with `None` leaves that to the
    /// other.
    pub fn friction_rule(mut self, rule: Option<MixRule>) -> Self {
        self.material.friction_rule = rule;
        self
    }

    /// Names the rule by which the shape's restitution mixes with another shape's, or with `None` leaves that to the
    /// other.
    pub fn restitution_rule(mut self, rule: Option<MixRule>) -> Self {
        self.material.restitution_rule = rule;
        self
    }

    /// Lets the shape's surface give, as a tyre or a mat does. Each of its contacts pushes with `stiffness` in N/m
    /// times its depth, plus `damping` in N·s/m times the speed at which it deepens. The springs of two shapes act in
    /// series.
    ///
    /// Such a contact rebounds by its spring, and has no restitution. A spring is never stiffer than an ordinary
    /// contact, which takes its place if it would be.
    pub fn contact_spring(mut self, stiffness: f32, damping: f32) -> Self {
        self.material.contact_spring = Some([stiffness, damping]);
        self
    }

    /// Makes a cylinder a tyre, whose friction follows slip curves, or with `None` an ordinary shape again. A tyre has
    /// no rolling resistance. Give it a [contact spring](Self::contact_spring) too, so that it takes kerbs softly.
    pub fn tire(self, tire: Option<Tire>) -> Self {
        Self { tire, ..self }
    }

    /// Takes a [contact spring](Self::contact_spring) away again.
    pub fn rigid_contacts(mut self) -> Self {
        self.material.contact_spring = None;
        self
    }

    /// Sets the torque that resists rolling, as a multiple of the normal force times the rolling radius. That radius is
    /// the distance along the normal from the contact to the nearer dynamic body's centre of mass. The default is 0. A
    /// pair of shapes takes the larger.
    pub fn rolling_resistance(mut self, resistance: f32) -> Self {
        self.material.rolling_resistance = resistance;
        self
    }

    /// Gives the shape's surface a velocity in its body's frame, as a conveyor belt has. Friction drags other bodies
    /// along with it.
    pub fn surface_velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.surface_velocity = velocity.into();
        self
    }

    /// Attaches a number of your own for the shape's material. Hits carry it, so that a game can pick a sound, for
    /// example.
    pub fn material_tag(mut self, tag: u32) -> Self {
        self.material_tag = tag;
        self
    }

    /// Sets the bits that say what the shape is, for the [masks](Self::mask) of other shapes. The default is 1.
    pub fn category(mut self, category: u32) -> Self {
        self.category = category;
        self
    }

    /// Sets the bits that say what the shape collides with. Two shapes collide when the category of each shares a bit
    /// with the mask of the other. The default is all bits.
    pub fn mask(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Sets whether the shape is a sensor, which pushes nothing and has no mass. A sensor raises events as the shapes
    /// of dynamic and kinematic bodies enter and leave it, awake or not. It does not see other sensors.
    #[doc(alias = "trigger")]
    pub fn sensor(mut self, is_sensor: bool) -> Self {
        self.is_sensor = is_sensor;
        self
    }

    /// Sets whether an event is raised each time that the shape begins or ceases to touch another.
    pub fn contact_events(mut self, is_on: bool) -> Self {
        self.has_contact_events = is_on;
        self
    }

    /// Has a hit raised whenever the shape meets another faster than `threshold` m/s, or with `None` switches that off.
    /// A pair of shapes takes the lower threshold.
    pub fn hit_events(mut self, threshold: Option<f32>) -> Self {
        self.hit_speed = threshold;
        self
    }

    /// Switches both contact events, and hits above 1 m/s, on or off.
    pub fn events(self, is_on: bool) -> Self {
        self.contact_events(is_on).hit_events(is_on.then_some(HIT_SPEED))
    }

    /// Attaches a number of your own, which events and queries give back.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Checks everything but the geometry's id, and normalises the rotation.
    pub(crate) fn check(self) -> Result<Self> {
        check::local("surface_velocity", self.surface_velocity)?;
        check::not_negative("hit threshold", self.hit_speed.unwrap_or(0.0))?;
        check::local("position", self.position)?;
        for factor in self.scale.to_array() {
            check::size("scale", factor.abs())?;
        }
        if let Some(direction) = self.one_way {
            check::direction("one_way", direction)?;
        }
        self.tire.map(Tire::check).transpose()?;
        self.material.check()?;
        Ok(self.rotation(check::rotation(self.rotation)?))
    }
}
