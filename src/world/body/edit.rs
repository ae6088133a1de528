use glam::{DVec3, Quat, Vec3, Vec4};

use super::BodyRef;
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::math::{Axes, Pose};
use crate::model::{BodyCommand, BodyType, Command, Mirrored, Model, Push, Traits, WriteVersion};
use crate::schema::{EDIT_AT_POINT, EditKind};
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
    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef { model: self.model, slot: self.slot }
    }

    /// The mirror, for a setter to give this field a value that older reports will leave alone.
    fn stamped(&mut self, field: WriteVersion) -> &mut Mirrored {
        let mirrored = &mut self.model.mirror.bodies[self.slot as usize];
        mirrored.stamp(field, self.model.next_tick);
        mirrored
    }

    pub(super) fn note(&mut self, command: BodyCommand) {
        let id = self.get().id();
        self.model.note(|| Command::Body(id, command));
    }

    fn wrong_type(&self, edit: &'static str, needs: &'static str) -> Error {
        Error::WrongBodyType { edit, needs, id: self.get().id().to_string() }
    }

    /// Teleports its origin, keeping its velocity. This also thaws a frozen body.
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        let position = self.model.cells.place("position", position.into())?;
        self.model.mirror.place(self.slot, position, self.model.next_tick);
        self.teleport(EditKind::Position, Vec4::ZERO, position);
        self.note(BodyCommand::Position(position));
        Ok(())
    }

    /// Turns it about its origin at once, keeping its velocity.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        let rotation = self.model.cells.plane.rotation(rotation)?;
        self.stamped(WriteVersion::Rotation).pose.rotation = rotation;
        self.teleport(EditKind::Rotation, rotation.into(), DVec3::ZERO);
        self.note(BodyCommand::Rotation(rotation));
        Ok(())
    }

    /// Sets the position and the rotation. Its joints then pull it and what it is joined to together again, which
    /// [`set_assembly_pose`](Self::set_assembly_pose) avoids.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        self.model.cells.plane.rotation(pose.rotation)?;
        self.set_position(pose.position)?;
        self.set_rotation(pose.rotation)
    }

    /// Teleports it by an offset from wherever the GPU has it.
    pub fn translate(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = self.model.cells.place("offset", offset.into().as_dvec3())?.as_vec3();
        self.model.mirror.translate(self.slot, offset.as_dvec3(), self.model.next_tick);
        self.teleport(EditKind::Translate, offset.extend(0.0), DVec3::ZERO);
        self.note(BodyCommand::Translate(offset));
        Ok(())
    }

    fn teleport(&mut self, kind: EditKind, vector: Vec4, position: DVec3) {
        self.model.edit(self.slot, kind, 0, vector, position);
        self.model.note_teleport(self.slot);
    }

    /// Moves a kinematic body to a pose over the next tick, pushing and carrying what it touches.
    /// It then stands still, until it gets another target or a velocity.
    pub fn set_target_pose(&mut self, target: Pose) -> Result<()> {
        let Pose { position, rotation } = self.check_target(target)?;
        self.model.edit(self.slot, EditKind::Target, 0, rotation.into(), position);
        self.note(BodyCommand::Target(target));
        Ok(())
    }

    pub(crate) fn check_target(&self, target: Pose) -> Result<Pose> {
        let position = self.model.cells.place("target position", target.position)?;
        let rotation = self.model.cells.plane.rotation(target.rotation)?;
        if self.get().body_type() != BodyType::Kinematic {
            return Err(self.wrong_type("a target pose", "kinematic"));
        }
        Ok(Pose::new(position, rotation))
    }

    /// Sets the velocity of its centre of mass.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        self.set_velocity_along(Axes::ALL, velocity)
    }

    /// Sets some components of the velocity, and leaves the others as the GPU has them.
    pub fn set_velocity_along(&mut self, axes: Axes, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = self.set_rates(EditKind::Velocity, "velocity", axes, velocity.into())?;
        axes.indices().for_each(|axis| self.stamped(WriteVersion::Velocity(axis)).velocity[axis] = velocity[axis]);
        self.note(BodyCommand::Velocity(axes, velocity));
        Ok(())
    }

    /// Sets its spin.
    pub fn set_angular_velocity(&mut self, spin: impl Into<Vec3>) -> Result<()> {
        self.set_angular_velocity_about(Axes::ALL, spin)
    }

    /// Sets some components of the spin, and leaves the others as the GPU has them.
    pub fn set_angular_velocity_about(&mut self, axes: Axes, spin: impl Into<Vec3>) -> Result<()> {
        let spin = self.set_rates(EditKind::Spin, "angular_velocity", axes, spin.into())?;
        axes.indices()
            .for_each(|axis| self.stamped(WriteVersion::AngularVelocity(axis)).angular_velocity[axis] = spin[axis]);
        self.note(BodyCommand::AngularVelocity(axes, spin));
        Ok(())
    }

    pub(in crate::world) fn check_rates(&self, name: &'static str, rates: Vec3) -> Result<Vec3> {
        if check::finite(name, rates)? != Vec3::ZERO && self.get().body_type() == BodyType::Static {
            return Err(self.wrong_type(name, "dynamic or kinematic"));
        }
        if name == "velocity" {
            self.model.cells.plane.vector(name, rates)
        } else {
            self.model.cells.plane.spin(name, rates)
        }
    }

    fn set_rates(&mut self, kind: EditKind, name: &'static str, axes: Axes, rates: Vec3) -> Result<Vec3> {
        let rates = self.check_rates(name, rates)?;
        self.model.edit(self.slot, kind, axes.0, rates.extend(0.0), DVec3::ZERO);
        Ok(rates)
    }

    /// An impulse in N·s at the centre of mass.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.push(Push::Impulse, impulse.into(), None)
    }

    /// An impulse at a point. The lever is taken from where the GPU has the body.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        self.push(Push::Impulse, impulse.into(), Some(point.into()))
    }

    /// An angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.push(Push::AngularImpulse, impulse.into(), None)
    }

    /// Adds a force in newtons at the centre of mass, for the next tick.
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

    /// Returns the point, or zero if there is none.
    pub(crate) fn check_push(&self, push: Push, vector: Vec3, point: Option<DVec3>) -> Result<DVec3> {
        let plane = self.model.cells.plane;
        match push {
            Push::Impulse => plane.vector("impulse", check::finite("impulse", vector)?),
            Push::AngularImpulse => plane.spin("angular impulse", check::finite("angular impulse", vector)?),
            Push::Force => plane.vector("force", check::finite("force", vector)?),
            Push::Torque => plane.spin("torque", check::finite("torque", vector)?),
        }?;
        self.model.cells.place("point", point.unwrap_or_default())
    }

    pub(crate) fn push(&mut self, push: Push, vector: Vec3, point: Option<DVec3>) -> Result<()> {
        let position = self.check_push(push, vector, point)?;
        let kind = match push {
            Push::Impulse => EditKind::Impulse,
            Push::AngularImpulse => EditKind::AngularImpulse,
            Push::Force => EditKind::Force,
            Push::Torque => EditKind::Torque,
        };
        if self.get().body_type() == BodyType::Dynamic {
            self.model.edit(self.slot, kind, point.map_or(0, |_| EDIT_AT_POINT), vector.extend(0.0), position);
            self.note(BodyCommand::Push { kind: push, vector, point });
        }
        Ok(())
    }

    /// Sets the force that acts in every tick until it is changed or cleared.
    pub fn set_constant_force(&mut self, force: impl Into<Vec3>) -> Result<()> {
        self.set_traits(|traits| traits.force = force.into())
    }

    /// Sets the torque that acts in every tick until it is changed or cleared.
    pub fn set_constant_torque(&mut self, torque: impl Into<Vec3>) -> Result<()> {
        self.set_traits(|traits| traits.torque = torque.into())
    }

    /// Clears the constant force and torque, and those applied for the next tick.
    pub fn clear_forces(&mut self) {
        self.change_traits(|traits| (traits.force, traits.torque) = (Vec3::ZERO, Vec3::ZERO));
        self.model.edit(self.slot, EditKind::ClearLoad, 0, Vec4::ZERO, DVec3::ZERO);
        self.note(BodyCommand::ClearForces);
    }

    /// Changes its type. It keeps its velocity, unless it becomes static. One with a mesh cannot be dynamic.
    pub fn set_body_type(&mut self, body_type: BodyType) -> Result<()> {
        self.model.set_body_type(self.slot, body_type)?;
        self.note(BodyCommand::Type(body_type));
        for axis in (0..3).filter(|_| body_type == BodyType::Static) {
            self.stamped(WriteVersion::Velocity(axis)).velocity[axis] = 0.0;
            self.stamped(WriteVersion::AngularVelocity(axis)).angular_velocity[axis] = 0.0;
        }
        Ok(())
    }

    /// Sets whether it is a bullet.
    pub fn set_bullet(&mut self, is_bullet: bool) {
        self.model.recount_body(self.slot, |body| body.traits.is_bullet = is_bullet);
        self.model.send_options(self.slot);
        self.note(BodyCommand::Bullet(is_bullet));
    }

    /// Changes what overrides the mass of its shapes.
    pub fn set_mass_override(&mut self, mass: MassOverride) -> Result<()> {
        self.model.bodies[self.slot].mass_override = self.model.check_mass(mass)?;
        self.model.mark_mass_stale(self.slot);
        self.note(BodyCommand::Mass(mass));
        Ok(())
    }

    /// Sets its linear damping.
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        self.set_traits(|traits| traits.linear_damping = damping)
    }

    /// Sets its angular damping.
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        self.set_traits(|traits| traits.angular_damping = damping)
    }

    /// Sets its gravity scale.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.set_traits(|traits| traits.gravity_scale = scale)
    }

    /// Sets or removes its own speed cap.
    pub fn set_max_speed(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_traits(|traits| traits.max_speed = speed)
    }

    /// Sets or removes its own cap on spin.
    pub fn set_max_angular_speed(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_traits(|traits| traits.max_angular_speed = speed)
    }

    /// Sets the axes that it cannot move along, and stops it along them.
    pub fn set_locked_translation(&mut self, axes: Axes) {
        self.change_traits(|traits| traits.locked_translation = axes);
    }

    /// Sets the axes that it cannot turn about, and stops it about them.
    pub fn set_locked_rotation(&mut self, axes: Axes) {
        self.change_traits(|traits| traits.locked_rotation = axes);
    }

    /// Sets whether it may spin as a wheel has to.
    pub fn set_fast_spin(&mut self, spins_fast: bool) {
        self.change_traits(|traits| traits.spins_fast = spins_fast);
    }

    /// Sets whether it precesses and tumbles.
    pub fn set_gyroscopic(&mut self, gyroscopic: bool) {
        self.change_traits(|traits| traits.gyroscopic = gyroscopic);
    }

    /// Sets your number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.model.bodies[self.slot].user_data = user_data;
        self.note(BodyCommand::UserData(user_data));
    }

    pub(crate) fn set_traits(&mut self, change: impl FnOnce(&mut Traits)) -> Result<()> {
        let mut changed = self.model.bodies[self.slot].traits;
        change(&mut changed);
        self.model.check_traits(changed)?;
        self.change_traits(|traits| *traits = changed);
        Ok(())
    }

    fn change_traits(&mut self, change: impl FnOnce(&mut Traits)) {
        change(&mut self.model.bodies[self.slot].traits);
        self.model.mark_stale(self.slot);
        self.note(BodyCommand::Traits(self.model.bodies[self.slot].traits));
    }
}

impl std::fmt::Debug for BodyMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BodyMut").field(&self.get()).finish()
    }
}
