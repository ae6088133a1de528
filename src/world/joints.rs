//! Adding, reading, editing and removing joints.

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, JointId};
use crate::model::{Command, Freedom, FreedomSettings, Joint, JointKind, JointMirror, Model};
use crate::schema::tables::Table;

impl World {
    /// Adds a joint, which wakes its bodies. The joint is removed when either body is.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        Ok(self.add_joints([joint])?[0])
    }

    /// Adds all of the joints or, on an error, none.
    pub fn add_joints(&mut self, joints: impl IntoIterator<Item = Joint>) -> Result<Vec<JointId>> {
        let joints = joints.into_iter();
        let check_room = |more| {
            self.pipeline
                .check_limit(Table::Joints, self.model.joints().slot_count_with(self.model.selected_world(), more))
        };
        check_room(joints.size_hint().0)?;
        let mut checked = Vec::new();
        for joint in joints {
            check_room(checked.len() + 1)?;
            checked.push((joint, self.model.check_joint(&joint)?));
        }
        self.model.note(|| Command::AddJoints(checked.iter().map(|&(joint, _)| joint).collect()));
        Ok(checked.into_iter().map(|(joint, bodies)| self.model.add_joint(joint, bodies)).collect())
    }

    /// Removes a joint, and any gear that couples it. This wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.model.remove_joint(self.model.joints().slot_of(id)?);
        self.model.note(|| Command::RemoveJoint(id));
        Ok(())
    }

    /// Whether [`joint`](Self::joint) would find a joint. This allocates nothing.
    pub fn contains_joint(&self, id: JointId) -> bool {
        self.model.joints().find(id).is_some_and(|slot| self.model.is_joint_whole(slot))
    }

    /// Looks up a joint, to read it. The id of a joint that has broken is stale.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        let slot = self.model.joints().slot_of(id)?;
        if self.model.is_joint_whole(slot) { Ok(JointRef { model: &self.model, slot }) } else { Err(Error::stale(id)) }
    }

    /// Looks up a joint, to edit it.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        Ok(JointMut { slot: self.model.joints().slot_of(id)?, model: &mut self.model })
    }

    /// Every joint, in the order of [`JointId::index`].
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        let slots = self.model.joints().iter().map(|(slot, _)| slot).filter(|&slot| self.model.is_joint_whole(slot));
        slots.map(|slot| JointRef { model: &self.model, slot })
    }

    /// Changes all of the joints or, on an error, none. Each definition must have the kind and the bodies of its joint.
    pub(crate) fn set_joint_definitions(&mut self, definitions: &[(JointId, Joint)]) -> Result<()> {
        for (id, joint) in definitions {
            self.model.joints().slot_of(*id)?;
            self.model.check_joint(joint)?;
        }
        for &(id, joint) in definitions {
            self.model.replace_joint(id.index(), joint)?;
        }
        Ok(())
    }

    /// Sets the [target](Joint::target) of all of the joints or, on an error, none. Each target that changes is an
    /// upload of 32 bytes.
    pub fn set_motor_targets(&mut self, targets: impl IntoIterator<Item = (JointId, f32)>) -> Result<()> {
        let mut checked = Vec::new();
        for (id, target) in targets {
            let slot = self.model.joints().slot_of(id)?;
            let joint = self.model.joints()[slot].joint.target(target);
            self.model.check_joint(&joint)?;
            checked.push((slot, joint));
        }
        for (slot, joint) in checked {
            self.model.replace_joint(slot, joint)?;
        }
        Ok(())
    }
}

/// The load on a joint in a tick, and its coordinates at the end of that tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// The last finished tick in which the joint was awake, or 0 before the first.
    pub tick: u64,
    /// The force on body b in newtons, as a mean over the tick. It includes that of the joint's springs and motors.
    pub force: Vec3,
    /// The torque on body b about its anchor in N·m, as a mean over the tick. It includes that of the springs and
    /// motors too.
    pub torque: Vec3,
    /// The angle of a revolute joint or of a wheel's spin, counting whole turns, or the twist of a spherical joint.
    pub angle: Option<f32>,
    /// The offset along a prismatic joint's axis or a wheel's suspension, or the length of a distance joint or a
    /// pulley.
    pub translation: Option<f32>,
    /// How far a spherical joint's axis has swung.
    pub swing: Option<f32>,
    /// How far a wheel is steered.
    pub steering_angle: Option<f32>,
    /// The coordinates of a general joint, in the order of [`Freedom::ALL`].
    pub freedoms: Option<[f32; 6]>,
}

/// A joint, from [`World::joint`].
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    model: &'a Model,
    slot: u32,
}

impl JointRef<'_> {
    /// The joint's id.
    pub fn id(self) -> JointId {
        self.model.joints().id_at(self.slot)
    }

    /// The joint's kind.
    pub fn kind(self) -> JointKind {
        self.definition().kind
    }

    /// The joint's bodies a and b. The first is `None` for the world.
    pub fn bodies(self) -> (Option<BodyId>, BodyId) {
        let (a, b) = self.model.joints()[self.slot].bodies;
        (a.map(|a| self.model.bodies().id_at(a)), self.model.bodies().id_at(b))
    }

    /// The joint's definition. A changed copy can be given to [`JointMut::set_definition`].
    pub fn definition(self) -> Joint {
        self.model.joints()[self.slot].joint
    }

    /// What acts on one freedom of a general joint. Any other joint gives `None`.
    pub fn freedom(self, freedom: Freedom) -> Option<FreedomSettings> {
        (self.kind() == JointKind::General).then(|| self.definition().freedom_settings()[freedom as usize])
    }

    /// The joint's [user data](Joint::user_data).
    pub fn user_data(self) -> u64 {
        self.definition().user_data
    }

    /// The joint's force, torque and coordinates as of the last finished tick. This never waits.
    pub fn state(self) -> Result<JointState> {
        use JointKind::{Distance, General, Prismatic, Pulley, Revolute, Spherical, Wheel};
        if !self.model.is_joint_mirrored(self.slot) {
            let advice = match (self.model.config().mirror, self.definition().is_mirrored) {
                (true, true) => "its mirror has just been switched on, so let a tick finish",
                (true, false) => "give it a definition with `Joint::mirrored(true)`, and let a tick finish",
                (false, true) => "switch `WorldConfig::mirror` on, and let a tick finish",
                (false, false) => "switch both `WorldConfig::mirror` and `Joint::mirrored` on, and let a tick finish",
            };
            return Err(Error::NotMirrored { id: self.id().to_string(), typed_id: self.id().into(), advice });
        }
        let JointMirror { tick, report, .. } = self.model.joints()[self.slot].mirror;
        // Which of the reported coordinates means what depends on the kind of joint.
        let coordinate =
            |kinds: &[JointKind], index: usize| kinds.contains(&self.kind()).then_some(report.coordinates[index]);
        let (along, about) = (report.translations, report.coordinates);
        Ok(JointState {
            tick,
            force: report.force,
            torque: report.torque,
            angle: coordinate(&[Revolute, Wheel, Spherical], 0),
            translation: coordinate(&[Prismatic, Distance, Pulley], 0).or(coordinate(&[Wheel], 1)),
            swing: coordinate(&[Spherical], 1),
            steering_angle: coordinate(&[Wheel], 2),
            freedoms: (self.kind() == General).then_some([along.x, along.y, along.z, about.x, about.y, about.z]),
        })
    }
}

/// A joint to edit, from [`World::joint_mut`]. Any change wakes its bodies.
pub struct JointMut<'a> {
    model: &'a mut Model,
    slot: u32,
}

impl JointMut<'_> {
    /// Gives read access to the joint.
    pub fn get(&self) -> JointRef<'_> {
        JointRef { model: self.model, slot: self.slot }
    }

    /// Replaces the joint's definition with one of the same kind and bodies. If the anchors and axes are the same as
    /// before, they stay where they are in the bodies.
    pub fn set_definition(&mut self, joint: Joint) -> Result<()> {
        self.model.replace_joint(self.slot, joint)
    }

    /// Sets the speed that the joint's motor drives at, or the coordinate that its servo drives to.
    pub fn set_target(&mut self, target: f32) -> Result<()> {
        self.set_definition(self.get().definition().target(target))
    }

    /// Sets what acts on one freedom of a general joint.
    pub fn set_freedom(&mut self, freedom: Freedom, settings: FreedomSettings) -> Result<()> {
        self.set_definition(self.get().definition().freedom(freedom, settings))
    }

    /// Sets the rotation that a spherical joint is drawn to.
    pub fn set_target_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set_definition(self.get().definition().target_rotation(rotation))
    }

    /// Sets where a mouse joint drags to.
    pub fn set_target_point(&mut self, point: impl Into<DVec3>) -> Result<()> {
        self.set_definition(self.get().definition().target_point(point))
    }

    /// Sets the angle that a wheel steers to.
    pub fn set_steering_angle(&mut self, angle: f32) -> Result<()> {
        self.set_definition(self.get().definition().steering_angle(angle))
    }
}

impl std::fmt::Debug for JointRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JointRef").field("id", &self.id()).field("state", &self.state().ok()).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for JointMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("JointMut").field(&self.get()).finish()
    }
}
