//! Reading one body. The getters of its properties are in `properties`.

use std::borrow::Cow;

use glam::{DVec3, Quat, Vec3};

use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, GroupId, JointId, ShapeId};
use crate::base::math::{Aabb, Pose};
use crate::model::{Body, BodyRecord, BodyType, MirrorStatus, MirroredBody, Model, OnHit};
use crate::shape::{MassOverride, MassProperties};
use crate::world::ShapeRef;

/// A body, from [`World::body`](crate::World::body).
///
/// The body's pose and velocities are those of the last finished tick, or what a setter has made them since. An impulse
/// or a force shows once its tick has finished. [`Body`](crate::Body) describes the properties.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(in crate::world) model: &'a Model,
    pub(in crate::world) slot: u32,
}

impl<'a> BodyRef<'a> {
    pub(super) fn record(self) -> &'a BodyRecord {
        &self.model.bodies()[self.slot]
    }

    /// The body's id.
    pub fn id(self) -> BodyId {
        self.model.bodies().id_at(self.slot)
    }

    /// Which of a batch's [worlds](crate::WorldConfig::worlds) the body is in.
    pub fn world(self) -> u32 {
        self.model.world_of(self.slot)
    }

    /// The body's type.
    pub fn body_type(self) -> BodyType {
        self.record().body_type
    }

    /// The body's entry in the mirror, or an error that says how to get one.
    fn mirrored(self) -> Result<Cow<'a, MirroredBody>> {
        let mirrored = self.model.mirrored(self.slot);
        let advice = match mirrored.status {
            MirrorStatus::Current => return Ok(mirrored),
            MirrorStatus::Awaited(_) => "its mirror has just been switched on, so let a tick finish",
            MirrorStatus::Gone => "a kill region or its lifetime has removed it",
            MirrorStatus::Hidden if self.model.config().mirror => {
                "call `BodyMut::set_mirrored(true)`, and let a tick finish"
            }
            MirrorStatus::Hidden => {
                "`WorldConfig::mirror` is off. To mirror this body alone, make it with `Body::always_mirrored(true)`, \
                 or call `BodyMut::set_mirrored(true)` and let a tick finish"
            }
        };
        Err(Error::NotMirrored { id: self.id().to_string(), typed_id: self.id().into(), advice })
    }

    /// Whether the body's state can be read now. If not, the getters that return a `Result` give
    /// [`Error::NotMirrored`].
    pub fn is_mirrored(self) -> bool {
        self.model.mirrored(self.slot).status == MirrorStatus::Current
    }

    /// The pose of the body's origin.
    pub fn pose(self) -> Result<Pose> {
        Ok(self.mirrored()?.pose)
    }

    /// The position of the body's origin.
    pub fn position(self) -> Result<DVec3> {
        Ok(self.pose()?.position)
    }

    /// The body's rotation.
    pub fn rotation(self) -> Result<Quat> {
        Ok(self.pose()?.rotation)
    }

    /// The pose to draw the body at in this frame: see [`World::interpolated_poses`](crate::World::interpolated_poses).
    pub fn interpolated_pose(self) -> Result<Pose> {
        self.pose().map(|pose| self.model.interpolated_pose(self.slot).unwrap_or(pose))
    }

    /// The velocity of the body's centre of mass, in m/s.
    pub fn velocity(self) -> Result<Vec3> {
        Ok(self.mirrored()?.velocity)
    }

    /// The body's angular velocity about world axes, in rad/s.
    pub fn angular_velocity(self) -> Result<Vec3> {
        Ok(self.mirrored()?.angular_velocity)
    }

    /// The body's centre of mass, in world space. [`mass_properties`](Self::mass_properties) has it in the body's own
    /// frame.
    pub fn center_of_mass(self) -> Result<DVec3> {
        Ok(self.pose()? * self.model.mass_of(self.slot).center)
    }

    /// The velocity, in m/s, of the body's point that is now at `point` in world space.
    pub fn velocity_at(self, point: impl Into<DVec3>) -> Result<Vec3> {
        let lever = self.model.cells().check("point", point.into())? - self.center_of_mass()?;
        Ok(self.velocity()? + self.angular_velocity()?.cross(lever.as_vec3()))
    }

    /// The box in world space that holds [those of the body's shapes](ShapeRef::aabb), sensors included. A body with no
    /// shapes gives the point at its origin.
    pub fn aabb(self) -> Result<Aabb> {
        let pose = self.pose()?;
        let boxes = self.shape_refs().map(|shape| shape.aabb_at(pose));
        Ok(boxes.reduce(Aabb::union).unwrap_or(Aabb { min: pose.position, max: pose.position }))
    }

    /// A definition that makes another body like this one as it is now: with its pose, velocities, properties, shapes
    /// and group, and what is left of its lifetime. Joints and ignored pairs are no part of it.
    pub fn definition(self) -> Result<Body> {
        let record = self.record();
        let velocity = self.velocity()?;
        let angular_velocity = self.angular_velocity()?;
        Ok(Body {
            body_type: record.body_type,
            pose: self.pose()?,
            velocity,
            angular_velocity,
            properties: record.properties,
            mass: self.defined_mass(),
            user_data: record.user_data,
            shapes: self.shape_refs().map(ShapeRef::definition).collect(),
            // A sleeper that has been given a velocity wakes in the next tick.
            is_asleep: self.is_asleep()? && velocity == Vec3::ZERO && angular_velocity == Vec3::ZERO,
            is_enabled: record.is_enabled,
            streams_contacts: record.streams_contacts,
            group: record.group,
            lifetime: self.model.lifetime_of(self.slot),
            breakable: self.model.breakables().get(self.slot).map(|record| Box::new(record.parts.settings.clone())),
        })
    }

    /// The centre and the inertia of a whole come from its pieces, and are no part of its definition.
    fn defined_mass(self) -> MassOverride {
        let mass = self.record().mass_override;
        if self.model.is_whole(self.slot) { MassOverride { center: None, inertia: None, ..mass } } else { mass }
    }

    /// Whether the body is a projectile that has [stuck](crate::OnHit::Stick) in something.
    pub fn is_stuck(self) -> Result<bool> {
        Ok(self.mirrored()?.is_stuck)
    }

    /// What becomes of the body at its first hit, if it is a projectile.
    pub fn on_hit(self) -> Option<OnHit> {
        self.record().properties.on_hit
    }

    /// Whether the body was asleep at the end of the last finished tick.
    pub fn is_asleep(self) -> Result<bool> {
        Ok(self.mirrored()?.is_asleep)
    }

    /// Whether the body is [frozen](crate::EventKind::Frozen).
    pub fn is_frozen(self) -> Result<bool> {
        Ok(self.mirrored()?.is_frozen)
    }

    /// Whether the body takes part in the simulation and in queries.
    pub fn is_enabled(self) -> bool {
        self.record().is_enabled
    }

    /// Whether [`World::contacts`](crate::World::contacts) lists the body's contacts.
    pub fn streams_contacts(self) -> bool {
        self.record().streams_contacts
    }

    /// The group that the body is in.
    pub fn group(self) -> Option<GroupId> {
        self.record().group
    }

    /// The tick in which the body's lifetime ends, if it has one and that tick has not been recorded yet.
    pub fn expiry(self) -> Option<u64> {
        self.record().expiry
    }

    /// The mass properties that the body has, or would have if it were dynamic.
    pub fn mass_properties(self) -> MassProperties {
        self.model.mass_of(self.slot).properties()
    }

    /// The values that override the mass properties of the body's shapes.
    pub fn mass_override(self) -> MassOverride {
        self.record().mass_override
    }

    /// The body's shapes, in the order in which they were added.
    pub fn shapes(self) -> impl ExactSizeIterator<Item = ShapeId> + 'a {
        self.model.shapes().of_body(self.slot).map(|slot| self.model.shapes().id_at(slot))
    }

    pub(in crate::world) fn shape_refs(self) -> impl Iterator<Item = ShapeRef<'a>> {
        self.model.shapes().of_body(self.slot).map(move |slot| ShapeRef { model: self.model, slot })
    }

    /// The body's joints, in the order of their indices.
    pub fn joints(self) -> impl Iterator<Item = JointId> + 'a {
        let slots = self.model.joints().of_body(self.slot).filter(|&slot| self.model.is_joint_whole(slot));
        slots.map(|slot| self.model.joints().id_at(slot))
    }

    /// The body's [user data](crate::Body::user_data).
    pub fn user_data(self) -> u64 {
        self.record().user_data
    }
}

impl std::fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BodyRef").field("id", &self.id()).field("pose", &self.pose().ok()).finish_non_exhaustive()
    }
}
