//! Carrying out the commands of a recording. Each goes through the call that made it, and so passes the same checks.

use crate::base::check;
use crate::base::error::Result;
use crate::model::config::WorldConfig;
use crate::model::{BodyCommand, BodyProperties, Command, ParticleCommand};
use crate::world::{BodyMut, ParticlesMut, World};

impl World {
    /// Selects the first world, and overrides the recorded settings that only concern the host. A replay needs hashes.
    /// It needs no checkpoints, since a recording holds no tick that was rolled back. This is called again after each
    /// tick's commands, which may have selected another world or brought the recorded settings back.
    pub(crate) fn configure_for_replay(&mut self) -> Result<()> {
        self.model.select_world(0)?;
        self.set_config(WorldConfig { hashes: true, rollback_ticks: 0, max_event_backlog: usize::MAX, ..self.config() })
    }

    /// Makes the call that a command stands for. Ids that the call returns are dropped: they come out as they did when
    /// it was recorded.
    pub(crate) fn carry_out(&mut self, command: &Command) -> Result<()> {
        match command.clone() {
            Command::Configure(config) => self.set_config(config.hosted_as(self.config()))?,
            Command::Within(world) => _ = self.model.select_world(world)?,
            Command::WorldGravity(world, gravity) => self.set_gravity_in(world, gravity)?,
            Command::Interface(interface) => self.adopt(interface)?,
            Command::Actions(actions) => self.set_actions(&actions)?,
            Command::SaveStarts => self.save_starts(),
            Command::Reset(worlds) => self.reset(&worlds)?,
            Command::AddGeometry(geometry) => _ = self.add_geometry(geometry)?,
            Command::AddFracture(fracture) => _ = self.add_fracture(fracture)?,
            Command::Detonate(explosion) => self.detonate(explosion)?,
            Command::Walk(body, walker) => self.model.set_walker(body, *walker)?,
            Command::AddAntiRollBar(bar) => self.model.add_anti_roll_bar(bar)?,
            Command::RemoveGeometry(id) => self.remove_geometry(id)?,
            Command::SetHeights { geometry, first, rows } => self.set_heights(geometry, first, &rows)?,
            Command::SetCells { geometry, first, rows } => self.set_cells(geometry, first, &rows)?,
            Command::AddBodies(bodies) => _ = self.add_bodies(bodies)?,
            Command::RemoveBodies(ids) => self.remove_bodies(&ids)?,
            Command::Body(id, command) => edit_body(&mut self.body_mut(id)?, command)?,
            Command::Ride { body, carrier, point } => self.model.ride(body, carrier, check::finite("point", point)?),
            Command::AddShapes(shapes) => _ = self.add_shapes(shapes)?,
            Command::RemoveShapes(ids) => self.remove_shapes(&ids)?,
            Command::SetShape(id, shape) => self.shape_mut(id)?.set_definition(*shape)?,
            Command::SetShapeLabels { shape, material_tag, user_data } => {
                self.shape_mut(shape)?.set_labels(material_tag, user_data)
            }
            Command::AddJoints(joints) => _ = self.add_joints(joints)?,
            Command::RemoveJoint(id) => self.remove_joint(id)?,
            Command::SetJoint(id, joint) => self.joint_mut(id)?.set_definition(*joint)?,
            Command::SetTarget(id, target) => self.joint_mut(id)?.set_target(target)?,
            Command::AddField(field) => _ = self.add_field(field)?,
            Command::SetField(id, field) => self.set_field(id, field)?,
            Command::RemoveField(id) => self.remove_field(id)?,
            Command::Explode { center, radius, impulse } => self.explode(center, radius, impulse)?,
            Command::AddGroup(name) => _ = self.add_group(&name)?,
            Command::AddUnnamedGroup => _ = self.add_unnamed_group()?,
            Command::SetGroupEnabled(id, is_enabled) => self.set_group_enabled(id, is_enabled)?,
            Command::SetGroupCollides(id, collides) => self.set_group_collides(id, collides)?,
            Command::GiveGeometry(group, geometry) => self.give_geometry(group, geometry)?,
            Command::RemoveGroup(id) => self.remove_group(id)?,
            Command::SetPairIgnored(a, b, is_ignored) => self.set_pair_ignored(a, b, is_ignored)?,
            Command::AddParticles(matter) => _ = self.add_particles(matter)?,
            Command::RemoveParticles(id) => self.remove_particles(id)?,
            Command::Particles(id, command) => edit_particles(&mut self.particles_mut(id)?, command)?,
        }
        Ok(())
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
        BodyCommand::AddVelocity(change) => body.add_velocity(change)?,
        BodyCommand::AddAngularVelocity(change) => body.add_angular_velocity(change)?,
        BodyCommand::Push { kind, vector, point } => body.push(kind, vector, point)?,
        BodyCommand::ClearForces => body.clear_forces(),
        // These four properties keep their present values. They reach the GPU as flags, which `set_properties` does
        // not send. The commands `MaySleep`, `Mirrored` and `Bullet` change them.
        BodyCommand::Properties(new) => body.set_properties(|properties| {
            *properties = BodyProperties {
                may_sleep: properties.may_sleep,
                is_mirrored: properties.is_mirrored,
                is_always_mirrored: properties.is_always_mirrored,
                is_bullet: properties.is_bullet,
                // No call changes this.
                on_hit: properties.on_hit,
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
        ParticleCommand::Spawn(particles) => _ = set.spawn(particles)?,
        ParticleCommand::Position(particle, position) => set.set_position(particle, position)?,
        ParticleCommand::Velocity(particle, velocity) => set.set_velocity(particle, velocity)?,
        ParticleCommand::Remove(particle) => set.remove(particle)?,
        ParticleCommand::AddEmitter(emitter) => _ = set.add_emitter(emitter)?,
        ParticleCommand::SetEmitter(id, emitter) => set.set_emitter(id, emitter)?,
        ParticleCommand::RemoveEmitter(id) => set.remove_emitter(id)?,
        ParticleCommand::Sinks(regions) => set.set_sinks(&regions)?,
        ParticleCommand::PauseEmitters => set.pause_emitters()?,
        ParticleCommand::Wind(velocity) => set.set_wind(velocity)?,
        ParticleCommand::MovePin(particle, target) => set.move_pin(particle, target)?,
        ParticleCommand::ReleasePin(particle) => set.release_pin(particle)?,
        ParticleCommand::Watch(sensor, is_watched) => set.watch(sensor, is_watched)?,
        ParticleCommand::Translate(offset) => set.translate(offset)?,
        ParticleCommand::Rotate(rotation, center) => set.rotate(rotation, center)?,
        ParticleCommand::Reset => set.reset()?,
        ParticleCommand::AllowBirths(template, room) => set.allow_births(template, room)?,
    }
    Ok(())
}
