use glam::{DVec3, Quat, Vec3};

use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, GroupId, ShapeId};
use crate::base::math::{Axes, Pose};
use crate::model::{BodyRecord, BodyType, MirrorStatus, Mirrored, Model};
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
    fn record(self) -> &'a BodyRecord {
        &self.model.bodies[self.slot]
    }

    /// Its id.
    pub fn id(self) -> BodyId {
        self.model.bodies.id_at(self.slot)
    }

    /// Which of a batch's [worlds](crate::WorldConfig::worlds) it is in.
    pub fn world(self) -> u32 {
        self.model.world_of(self.slot)
    }

    /// Its type.
    pub fn body_type(self) -> BodyType {
        self.record().body_type
    }

    fn mirrored(self) -> Result<&'a Mirrored> {
        let mirrored = &self.model.mirror.bodies[self.slot as usize];
        let advice = match mirrored.sight {
            MirrorStatus::Current => return Ok(mirrored),
            MirrorStatus::Awaited(_) => "its mirror has just been switched on, so let a tick finish",
            MirrorStatus::Gone => "a kill region or its lifetime has removed it",
            MirrorStatus::Hidden if self.model.config.mirror => {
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
        self.model.mirror_status_of(self.slot) == MirrorStatus::Current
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
        self.pose().map(|pose| self.model.playback.pose(self.slot).unwrap_or(pose))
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

    /// Whether it is a bullet.
    pub fn is_bullet(self) -> bool {
        self.record().traits.is_bullet
    }

    /// Whether it may sleep.
    pub fn may_sleep(self) -> bool {
        self.record().traits.may_sleep
    }

    /// Its own sleep threshold.
    pub fn sleep_threshold(self) -> Option<f32> {
        self.record().traits.sleep_threshold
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
        self.model.shapes_of(self.slot).map(|slot| self.model.shapes.id_at(slot))
    }

    /// Its joints, in the order of their indices.
    pub fn joints(self) -> impl Iterator<Item = crate::base::id::JointId> + 'a {
        let slots = self.model.joints.of_body(self.slot).filter(|&slot| self.model.is_joint_whole(slot));
        slots.map(|slot| self.model.joints.arena.id_at(slot))
    }

    /// Whether it may spin as a wheel has to.
    pub fn has_fast_spin(self) -> bool {
        self.record().traits.spins_fast
    }

    /// Its linear damping.
    pub fn linear_damping(self) -> f32 {
        self.record().traits.linear_damping
    }

    /// Its angular damping.
    pub fn angular_damping(self) -> f32 {
        self.record().traits.angular_damping
    }

    /// Its gravity scale.
    pub fn gravity_scale(self) -> f32 {
        self.record().traits.gravity_scale
    }

    /// The axes that it cannot move along.
    pub fn locked_translation(self) -> Axes {
        self.record().traits.locked_translation
    }

    /// The axes that it cannot turn about.
    pub fn locked_rotation(self) -> Axes {
        self.record().traits.locked_rotation
    }

    /// Whether it precesses and tumbles.
    pub fn is_gyroscopic(self) -> bool {
        self.record().traits.gyroscopic
    }

    /// Its own speed cap.
    pub fn max_speed(self) -> Option<f32> {
        self.record().traits.max_speed
    }

    /// Its own cap on spin.
    pub fn max_angular_speed(self) -> Option<f32> {
        self.record().traits.max_angular_speed
    }

    /// The force that acts on it in every tick.
    pub fn constant_force(self) -> Vec3 {
        self.record().traits.force
    }

    /// The torque that acts on it in every tick.
    pub fn constant_torque(self) -> Vec3 {
        self.record().traits.torque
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
