//! Reading one body. The getters of its properties are in `properties`.

use glam::{DVec3, Quat, Vec3};

use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, GroupId, JointId, ShapeId};
use crate::base::math::Pose;
use crate::model::{BodyRecord, BodyType, MirrorStatus, MirroredBody, Model};
use crate::shape::{MassOverride, MassProperties};

/// A body, from [`World::body`](crate::World::body).
///
/// Its pose and velocities are those of the last finished tick, or what a setter has made them since.
/// An impulse or a force shows once its tick has finished. [`Body`](crate::Body) describes the properties.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(in crate::world) model: &'a Model,
    pub(in crate::world) slot: u32,
}

impl<'a> BodyRef<'a> {
    pub(super) fn record(self) -> &'a BodyRecord {
        &self.model.bodies()[self.slot]
    }

    /// Its id.
    pub fn id(self) -> BodyId {
        self.model.bodies().id_at(self.slot)
    }

    /// Which of a batch's [worlds](crate::WorldConfig::worlds) it is in.
    pub fn world(self) -> u32 {
        self.model.world_of(self.slot)
    }

    /// Its type.
    pub fn body_type(self) -> BodyType {
        self.record().body_type
    }

    fn mirrored(self) -> Result<&'a MirroredBody> {
        let mirrored = self.model.mirror().body(self.slot);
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
        Err(Error::NotMirrored { id: self.id().to_string(), advice })
    }

    /// Whether its state can be read now. If not, the getters that return a `Result` give [`Error::NotMirrored`].
    pub fn is_mirrored(self) -> bool {
        self.model.mirror().status(self.slot) == MirrorStatus::Current
    }

    /// The pose of its origin.
    pub fn pose(self) -> Result<Pose> {
        Ok(self.mirrored()?.pose)
    }

    /// Where its origin is.
    pub fn position(self) -> Result<DVec3> {
        Ok(self.pose()?.position)
    }

    /// How it is turned.
    pub fn rotation(self) -> Result<Quat> {
        Ok(self.pose()?.rotation)
    }

    /// The pose to draw it at in this frame: see [`World::interpolated_poses`](crate::World::interpolated_poses).
    pub fn interpolated_pose(self) -> Result<Pose> {
        self.pose().map(|pose| self.model.interpolation().pose(self.slot).unwrap_or(pose))
    }

    /// The velocity of its centre of mass.
    pub fn velocity(self) -> Result<Vec3> {
        Ok(self.mirrored()?.velocity)
    }

    /// Its spin about world axes.
    pub fn angular_velocity(self) -> Result<Vec3> {
        Ok(self.mirrored()?.angular_velocity)
    }

    /// Whether it was asleep at the end of the last finished tick.
    pub fn is_asleep(self) -> Result<bool> {
        Ok(self.mirrored()?.is_asleep)
    }

    /// Whether it is [frozen](crate::EventKind::Frozen).
    pub fn is_frozen(self) -> Result<bool> {
        Ok(self.mirrored()?.is_frozen)
    }

    /// Whether it is enabled.
    pub fn is_enabled(self) -> bool {
        self.record().is_enabled
    }

    /// Whether it streams its contacts.
    pub fn streams_contacts(self) -> bool {
        self.record().streams_contacts
    }

    /// Its group.
    pub fn group(self) -> Option<GroupId> {
        self.record().group
    }

    /// The tick in which its lifetime ends, if that is still to be recorded.
    pub fn expiry(self) -> Option<u64> {
        self.record().expiry
    }

    /// The mass that it has, or would have if it were dynamic.
    pub fn mass_properties(self) -> MassProperties {
        self.model.mass_of(self.slot).properties()
    }

    /// What overrides the mass of its shapes.
    pub fn mass_override(self) -> MassOverride {
        self.record().mass_override
    }

    /// Its shapes, in the order in which they were added.
    pub fn shapes(self) -> impl ExactSizeIterator<Item = ShapeId> + 'a {
        self.model.shapes().of_body(self.slot).map(|slot| self.model.shapes().id_at(slot))
    }

    /// Its joints, in the order of their indices.
    pub fn joints(self) -> impl Iterator<Item = JointId> + 'a {
        let slots = self.model.joints().of_body(self.slot).filter(|&slot| self.model.is_joint_whole(slot));
        slots.map(|slot| self.model.joints().id_at(slot))
    }

    /// Your number.
    pub fn user_data(self) -> u64 {
        self.record().user_data
    }
}

impl std::fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BodyRef").field("id", &self.id()).field("pose", &self.pose().ok()).finish_non_exhaustive()
    }
}
