//! Editing one body: its motion, its type and its mass.

use glam::{DVec3, Quat, Vec3};

use super::BodyRef;
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::math::{Axes, Pose};
use crate::model::{BodyCommand, BodyType, Command, Model, Push};
use crate::shape::MassOverride;

/// A body to edit, from [`World::body_mut`](crate::World::body_mut).
///
/// The GPU applies edits in the order given, at the start of the next tick that is recorded. Vectors
/// and points are in world space. Forces and impulses do nothing to a body that is not dynamic, so a
/// game can push whatever it hits. [`Body`](crate::Body) describes the properties.
pub struct BodyMut<'a> {
    pub(in crate::world) model: &'a mut Model,
    pub(in crate::world) slot: u32,
}

impl BodyMut<'_> {
    /// Gives read access to the body.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef { model: self.model, slot: self.slot }
    }

    /// Adds an edit of this body to the journal, if a recording is being made.
    pub(super) fn note(&mut self, command: BodyCommand) {
        let id = self.get().id();
        self.model.note(|| Command::Body(id, command));
    }

    fn wrong_type(&self, edit: &'static str, needs: &'static str) -> Error {
        let id = self.get().id();
        Error::WrongBodyType { edit, needs, id: id.to_string(), typed_id: id.into() }
    }

    /// Teleports the body's origin to a position, keeping its velocity. This also thaws a frozen body.
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        let position = self.model.cells().place("position", position.into())?;
        self.model.set_position(self.slot, position);
        self.note(BodyCommand::Position(position));
        Ok(())
    }

    /// Turns the body about its origin at once, keeping its velocity.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        let rotation = self.model.cells().plane.rotation(rotation)?;
        self.model.set_rotation(self.slot, rotation);
        self.note(BodyCommand::Rotation(rotation));
        Ok(())
    }

    /// Sets the position and the rotation. The bodies that are joined to this one stay where they are, so the joints
    /// then have to close the gap. [`set_assembly_pose`](Self::set_assembly_pose) avoids that.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        self.model.cells().plane.rotation(pose.rotation)?;
        self.set_position(pose.position)?;
        self.set_rotation(pose.rotation)
    }

    /// Teleports the body by an offset from wherever the GPU has it.
    pub fn translate(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = self.model.cells().place("offset", offset.into().as_dvec3())?.as_vec3();
        self.model.translate(self.slot, offset);
        self.note(BodyCommand::Translate(offset));
        Ok(())
    }

    /// Moves a kinematic body to a pose over the next tick, pushing and carrying what it touches. The body then stands
    /// still, until it gets another target or a velocity.
    pub fn set_target_pose(&mut self, target: Pose) -> Result<()> {
        let checked = self.check_target(target)?;
        self.model.set_target_pose(self.slot, checked);
        self.note(BodyCommand::Target(target));
        Ok(())
    }

    pub(crate) fn check_target(&self, target: Pose) -> Result<Pose> {
        let target = self.model.check_pose("target position", target)?;
        if self.get().body_type() != BodyType::Kinematic {
            return Err(self.wrong_type("a target pose", "kinematic"));
        }
        Ok(target)
    }

    /// Sets the velocity of the body's centre of mass, in m/s.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        self.set_velocity_along(Axes::ALL, velocity)
    }

    /// Sets some components of the velocity, and leaves the others as the GPU has them.
    pub fn set_velocity_along(&mut self, axes: Axes, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = self.check_velocity(velocity.into())?;
        self.model.set_velocity(self.slot, axes, velocity);
        self.note(BodyCommand::Velocity(axes, velocity));
        Ok(())
    }

    /// Sets the body's angular velocity, in rad/s.
    pub fn set_angular_velocity(&mut self, spin: impl Into<Vec3>) -> Result<()> {
        self.set_angular_velocity_about(Axes::ALL, spin)
    }

    /// Sets some components of the angular velocity, and leaves the others as the GPU has them.
    pub fn set_angular_velocity_about(&mut self, axes: Axes, spin: impl Into<Vec3>) -> Result<()> {
        let spin = self.check_angular_velocity(spin.into())?;
        self.model.set_angular_velocity(self.slot, axes, spin);
        self.note(BodyCommand::AngularVelocity(axes, spin));
        Ok(())
    }

    /// Adds to the velocity that the GPU has, whatever the body's mass and however late the mirror is. As with an
    /// impulse, the mirror shows the change once its tick has finished.
    pub fn add_velocity(&mut self, change: impl Into<Vec3>) -> Result<()> {
        let change = self.check_velocity(change.into())?;
        self.model.add_velocity(self.slot, change);
        self.note(BodyCommand::AddVelocity(change));
        Ok(())
    }

    /// Adds to the angular velocity, as [`add_velocity`](Self::add_velocity) does to the linear one.
    pub fn add_angular_velocity(&mut self, change: impl Into<Vec3>) -> Result<()> {
        let change = self.check_angular_velocity(change.into())?;
        self.model.add_angular_velocity(self.slot, change);
        self.note(BodyCommand::AddAngularVelocity(change));
        Ok(())
    }

    pub(crate) fn check_velocity(&self, velocity: Vec3) -> Result<Vec3> {
        self.check_can_move("velocity", velocity)?;
        self.model.cells().plane.vector("velocity", velocity)
    }

    pub(crate) fn check_angular_velocity(&self, spin: Vec3) -> Result<Vec3> {
        self.check_can_move("angular_velocity", spin)?;
        self.model.cells().plane.spin("angular_velocity", spin)
    }

    /// Refuses a velocity that is not finite, and for a static body any but zero.
    fn check_can_move(&self, name: &'static str, velocity: Vec3) -> Result<()> {
        if check::finite(name, velocity)? != Vec3::ZERO && self.get().body_type() == BodyType::Static {
            return Err(self.wrong_type(name, "dynamic or kinematic"));
        }
        Ok(())
    }

    /// Applies an impulse in N·s at the centre of mass.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.push(Push::Impulse, impulse.into(), None)
    }

    /// Applies an impulse in N·s at a point. The lever arm is measured from where the GPU has the body.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        self.push(Push::Impulse, impulse.into(), Some(point.into()))
    }

    /// Applies an angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.push(Push::AngularImpulse, impulse.into(), None)
    }

    /// Adds a force in newtons at the centre of mass, for the next tick. To keep a force or a torque up at any frame
    /// rate, apply it in [`World::advance_with`](crate::World::advance_with).
    pub fn apply_force(&mut self, force: impl Into<Vec3>) -> Result<()> {
        self.push(Push::Force, force.into(), None)
    }

    /// Adds a force at a point, for the next tick.
    pub fn apply_force_at(&mut self, force: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        self.push(Push::Force, force.into(), Some(point.into()))
    }

    /// Adds a torque in N·m, for the next tick.
    pub fn apply_torque(&mut self, torque: impl Into<Vec3>) -> Result<()> {
        self.push(Push::Torque, torque.into(), None)
    }

    /// Checks an impulse or a force, and returns its point as checked.
    pub(crate) fn check_push(&self, push: Push, vector: Vec3, point: Option<DVec3>) -> Result<Option<DVec3>> {
        let plane = self.model.cells().plane;
        match push {
            Push::Impulse => plane.vector("impulse", check::finite("impulse", vector)?)?,
            Push::AngularImpulse => plane.spin("angular impulse", check::finite("angular impulse", vector)?)?,
            Push::Force => plane.vector("force", check::finite("force", vector)?)?,
            Push::Torque => plane.spin("torque", check::finite("torque", vector)?)?,
        };
        point.map(|point| self.model.cells().place("point", point)).transpose()
    }

    pub(crate) fn push(&mut self, push: Push, vector: Vec3, point: Option<DVec3>) -> Result<()> {
        let checked_point = self.check_push(push, vector, point)?;
        let loads_bonds = checked_point.is_some() && self.model.is_whole(self.slot);
        if self.get().body_type() == BodyType::Dynamic || loads_bonds {
            self.model.push_body(self.slot, push, vector, checked_point);
            self.note(BodyCommand::Push { kind: push, vector, point });
        }
        Ok(())
    }

    /// Clears the constant force and torque, and those applied for the next tick.
    pub fn clear_forces(&mut self) {
        self.change_properties(|properties| {
            properties.force = Vec3::ZERO;
            properties.torque = Vec3::ZERO;
        });
        self.model.clear_applied_forces(self.slot);
        self.note(BodyCommand::ClearForces);
    }

    /// Changes the body's type. The body keeps its velocity, unless it becomes static. A body with a mesh or a height
    /// field cannot be dynamic.
    pub fn set_body_type(&mut self, body_type: BodyType) -> Result<()> {
        self.model.set_body_type(self.slot, body_type)?;
        self.note(BodyCommand::Type(body_type));
        Ok(())
    }

    /// Sets the values that override the mass properties of the body's shapes.
    pub fn set_mass_override(&mut self, mass: MassOverride) -> Result<()> {
        self.model.set_mass_override(self.slot, mass)?;
        self.note(BodyCommand::Mass(mass));
        Ok(())
    }

    /// Sets the body's [user data](crate::Body::user_data).
    pub fn set_user_data(&mut self, user_data: u64) {
        self.model.set_body_user_data(self.slot, user_data);
        self.note(BodyCommand::UserData(user_data));
    }
}

impl std::fmt::Debug for BodyMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BodyMut").field(&self.get()).finish()
    }
}
