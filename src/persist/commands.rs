//! Making a recorded edit again, through the call that made it.

use crate::base::error::Result;
use crate::model::{BodyCommand, BodyProperties, Command, ParticleCommand};
use crate::world::{BodyMut, ParticlesMut, World};

impl World {
    /// A recording has no rollbacks left in it.
    pub(crate) fn configure_for_replay(&mut self) -> Result<()> {
        self.model.select_world(0)?;
        self.set_config(crate::model::config::WorldConfig {
            hashes: true,
            rollback_ticks: 0,
            max_event_backlog: usize::MAX,
            ..self.config()
        })
    }

    pub(crate) fn carry_out(&mut self, command: &Command) -> Result<()> {
        match command.clone() {
            Command::Configure(config) => self.set_config(config.hosted_as(self.config())),
            Command::Within(world) => self.model.select_world(world).map(|_| ()),
            Command::WorldGravity(world, gravity) => self.set_gravity_in(world, gravity),
            Command::Interface(interface) => self.adopt(interface),
            Command::Actions(actions) => self.set_actions(&actions),
            Command::SaveStarts => {
                self.save_starts();
                Ok(())
            }
            Command::Reset(worlds) => self.reset(&worlds),
            Command::AddGeometry(geometry) => self.add_geometry(geometry).map(drop),
            Command::RemoveGeometry(id) => self.remove_geometry(id),
            Command::SetHeights { geometry, first, rows } => self.set_heights(geometry, first, &rows),
            Command::SetCells { geometry, first, rows } => self.set_cells(geometry, first, &rows),
            Command::AddBodies(bodies) => self.add_bodies(bodies).map(drop),
            Command::RemoveBodies(ids) => self.remove_bodies(&ids),
            Command::Body(id, command) => edit_body(&mut self.body_mut(id)?, command),
            Command::Ride { body, carrier, point } => {
                crate::base::check::finite("point", point).map(|point| self.model.ride(body, carrier, point))
            }
            Command::AddShapes(shapes) => self.add_shapes(shapes).map(drop),
            Command::RemoveShapes(ids) => self.remove_shapes(&ids),
            Command::SetShape(id, shape) => self.shape_mut(id)?.set_definition(*shape),
            Command::SetShapeLabels { shape, material_tag, user_data } => {
                self.shape_mut(shape).map(|mut shape| shape.set_labels(material_tag, user_data))
            }
            Command::AddJoints(joints) => self.add_joints(joints).map(drop),
            Command::RemoveJoint(id) => self.remove_joint(id),
            Command::SetJoint(id, joint) => self.joint_mut(id)?.set_definition(*joint),
            Command::SetTarget(id, target) => self.joint_mut(id)?.set_target(target),
            Command::AddField(field) => self.add_field(field).map(drop),
            Command::SetField(id, field) => self.set_field(id, field),
            Command::RemoveField(id) => self.remove_field(id),
            Command::Explode { center, radius, impulse } => self.explode(center, radius, impulse),
            Command::AddGroup(name) => self.add_group(&name).map(drop),
            Command::SetGroupEnabled(id, is_enabled) => self.set_group_enabled(id, is_enabled),
            Command::SetGroupCollides(id, collides) => self.set_group_collides(id, collides),
            Command::GiveGeometry(group, geometry) => self.give_geometry(group, geometry),
            Command::RemoveGroup(id) => self.remove_group(id),
            Command::SetPairIgnored(a, b, is_ignored) => self.set_pair_ignored(a, b, is_ignored),
            Command::AddParticles(matter) => self.add_particles(matter).map(drop),
            Command::RemoveParticles(id) => self.remove_particles(id),
            Command::Particles(id, command) => edit_particles(&mut self.particles_mut(id)?, command),
        }
    }
}

fn edit_body(body: &mut BodyMut<'_>, command: BodyCommand) -> Result<()> {
    match command {
        BodyCommand::Position(position) => body.set_position(position)?,
        BodyCommand::Rotation(rotation) => body.set_rotation(rotation)?,
        BodyCommand::AssemblyPose { pose, stops } => body.move_assembly(pose, stops)?,
        BodyCommand::Translate(offset) => body.translate(offset)?,
        BodyCommand::Target(pose) => body.set_target_pose(pose)?,
        BodyCommand::Velocity(axes, velocity) => body.set_velocity_along(axes, velocity)?,
        BodyCommand::AngularVelocity(axes, spin) => body.set_angular_velocity_about(axes, spin)?,
        BodyCommand::Push { kind, vector, point } => body.push(kind, vector, point)?,
        BodyCommand::ClearForces => body.clear_forces(),
        // These have commands of their own.
        BodyCommand::Properties(new) => body.set_properties(|properties| {
            *properties = BodyProperties {
                may_sleep: properties.may_sleep,
                is_mirrored: properties.is_mirrored,
                is_always_mirrored: properties.is_always_mirrored,
                is_bullet: properties.is_bullet,
                ..new
            }
        })?,
        BodyCommand::Type(body_type) => body.set_body_type(body_type)?,
        BodyCommand::Mass(mass) => body.set_mass_override(mass)?,
        BodyCommand::Bullet(is_bullet) => body.set_bullet(is_bullet),
        BodyCommand::UserData(user_data) => body.set_user_data(user_data),
        BodyCommand::Wake => body.wake(),
        BodyCommand::Sleep => body.sleep(),
        BodyCommand::MaySleep(may_sleep) => body.set_may_sleep(may_sleep),
        BodyCommand::Enabled(is_enabled) => body.set_enabled(is_enabled),
        BodyCommand::Mirrored(is_mirrored) => body.set_mirrored(is_mirrored),
        BodyCommand::StreamContacts(streams) => body.set_stream_contacts(streams),
        BodyCommand::Group(group) => body.set_group(group)?,
        BodyCommand::Lifetime(seconds) => body.set_lifetime(seconds)?,
    }
    Ok(())
}

fn edit_particles(set: &mut ParticlesMut<'_>, command: ParticleCommand) -> Result<()> {
    match command {
        ParticleCommand::Spawn(particles) => set.spawn(particles).map(drop),
        ParticleCommand::Position(particle, position) => set.set_position(particle, position),
        ParticleCommand::Velocity(particle, velocity) => set.set_velocity(particle, velocity),
        ParticleCommand::Remove(particle) => set.remove(particle),
        ParticleCommand::AddEmitter(emitter) => set.add_emitter(emitter).map(drop),
        ParticleCommand::SetEmitter(id, emitter) => set.set_emitter(id, emitter),
        ParticleCommand::RemoveEmitter(id) => set.remove_emitter(id),
        ParticleCommand::Sinks(regions) => set.set_sinks(&regions),
        ParticleCommand::PauseEmitters => set.pause_emitters(),
        ParticleCommand::Wind(velocity) => set.set_wind(velocity),
        ParticleCommand::MovePin(particle, target) => set.move_pin(particle, target),
        ParticleCommand::ReleasePin(particle) => set.release_pin(particle),
        ParticleCommand::Watch(sensor, is_watched) => set.watch(sensor, is_watched),
    }
}
