//! Sets of particles.

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::{EmitterId, GeometryId, ParticlesId, ShapeId};
use crate::base::math::Pose;
use crate::model::{BatchFeatures, Command, Field, ParticleCommand, Region};
use crate::particles::{Emitter, Kind, MOST_WATCHED, Matter, Particle, ParticleRead, Set};
use crate::schema::ParticleEditFlags;
use crate::shape::Convex;
use crate::stages::particles::{check_count, check_topology};

/// A size that falls short of a whole number of spacings by this fraction of one still counts as that number.
const LATTICE_ROUNDING: f64 = 1e-4;
/// The volume of a convex solid's bounding box is taken to be at most this many times the solid's own.
const MAX_BOX_TO_SOLID_RATIO: f64 = 6.0;

impl World {
    /// Adds a set of particles. The set starts empty unless it is a fabric, and its buffers grow by themselves.
    pub fn add_particles(&mut self, matter: Matter) -> Result<ParticlesId> {
        self.config().batch_features.allow(BatchFeatures::PARTICLES, "a set of particles", true)?;
        if let Some(fabric) = &matter.fabric {
            check_count(self.pipeline.gpu(), fabric.size())?;
            let world = self.model.selected_world();
            for (body, _) in fabric.pins.iter().filter_map(|&(_, held_by)| held_by) {
                self.model.check_no_piece(self.model.bodies().slot_of(body)?, "a pin")?;
                let slot = self.model.bodies().slot_of(body)?;
                check::within("the world of an attached body", self.model.world_of(slot), world..=world)?;
            }
        }
        let set = Set::new(matter, self.model.cells(), self.model.particles().tag())?;
        check_topology(self.pipeline.gpu(), &set)?;
        self.model.check_particle_set(self.model.selected_world(), &set)?;
        self.model.note(|| Command::AddParticles(set.matter.clone()));
        Ok(self.model.add_particle_set(set))
    }

    /// Removes a set with all its particles.
    pub fn remove_particles(&mut self, id: ParticlesId) -> Result<()> {
        self.model.remove_particle_set(id)?;
        self.pipeline.features_mut().particles.pools.remove(id);
        self.model.note(|| Command::RemoveParticles(id));
        Ok(())
    }

    /// Looks up a set of particles, to read it.
    pub fn particles(&self, id: ParticlesId) -> Result<ParticlesRef<'_>> {
        Ok(ParticlesRef { world: self, id, set: &self.model.particles()[self.model.particles().slot_of(id)?] })
    }

    /// Looks up a set of particles, to edit it.
    pub fn particles_mut(&mut self, id: ParticlesId) -> Result<ParticlesMut<'_>> {
        Ok(ParticlesMut { slot: self.model.particles().slot_of(id)?, world: self })
    }

    /// The id of every set of particles.
    pub fn particle_sets(&self) -> impl Iterator<Item = ParticlesId> + '_ {
        self.model.particles().iter().map(|(slot, _)| self.model.particles().id_at(slot))
    }
}

/// The GPU buffers that a renderer draws a set from. A set that grows gets a new buffer of particles, so ask for them
/// in each frame.
///
/// The buffers hold a tick's results for the commands that follow it, unless that tick or an earlier one has
/// [stalled](crate::StepStats::stalls). Each can be used as storage, as vertices or as the source of a copy.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParticleBuffers<'a> {
    /// The particles, with no gaps, in the order in which they were made. Each takes 48 bytes:
    ///
    /// ```wgsl
    /// struct Particle {
    ///     position: vec3f, // from `origin`
    ///     mass: f32,
    ///     velocity: vec3f,
    ///     life: f32,       // the seconds that it has left
    ///     id: u32,
    ///     reserved: u32,
    ///     user_data: vec2u,
    /// }
    /// ```
    pub particles: &'a wgpu::Buffer,
    /// This buffer starts with the arguments of an indirect draw of six vertices for each particle. So its second word
    /// is the number of particles.
    pub draw: &'a wgpu::Buffer,
    /// A fabric's normals. Each particle has 16 bytes, which start with its unit normal. A rope's normals are zero.
    pub normals: Option<&'a wgpu::Buffer>,
    /// The point in world space that positions are counted from. It lies near the set's first particle, and never moves
    /// once it is chosen.
    pub origin: DVec3,
}

/// A set of particles, for reading.
#[derive(Clone, Copy)]
pub struct ParticlesRef<'a> {
    world: &'a World,
    id: ParticlesId,
    set: &'a Set,
}

impl<'a> ParticlesRef<'a> {
    /// The radius of each particle.
    pub fn radius(self) -> f32 {
        self.set.matter.radius
    }

    /// How many particles the last finished tick left.
    pub fn count(self) -> u32 {
        self.set.known.living
    }

    /// The triangles of a cloth or a soft body, each as three of its particles. Those that have
    /// [torn](crate::Fabric::tear_strain) by the last finished tick are left out.
    pub fn triangles(self) -> &'a [[u32; 3]] {
        self.set.tears.triangles()
    }

    /// The set's buffers on the GPU, or `None` until a tick has been recorded with the set.
    pub fn buffers(self) -> Option<ParticleBuffers<'a>> {
        let arrays = self.world.pipeline.features().particles.get(self.id)?;
        let normals = arrays.normals.as_deref();
        Some(ParticleBuffers { particles: &arrays.particles, draw: &arrays.draw, normals, origin: self.set.origin() })
    }

    /// How many of the particles had their centres in a sensor in the last finished tick, or `None` if that tick did
    /// not [watch](ParticlesMut::watch) the sensor.
    pub fn count_in(self, sensor: ShapeId) -> Option<u32> {
        self.set.watched.iter().find(|&&(id, _)| id == sensor)?.1
    }
}

/// A set of particles, for editing. An edit of a particle that has died does nothing.
pub struct ParticlesMut<'a> {
    pub(super) world: &'a mut World,
    slot: u32,
}

impl ParticlesMut<'_> {
    pub(super) fn id(&self) -> ParticlesId {
        self.world.model.particles().id_at(self.slot)
    }

    pub(super) fn set(&mut self) -> &mut Set {
        self.world.model.particle_set_mut(self.slot)
    }

    /// Adds an edit of this set to the journal, if a recording is being made.
    pub(super) fn note(&mut self, command: impl FnOnce() -> ParticleCommand) {
        let id = self.id();
        self.world.model.note(|| Command::Particles(id, command()));
    }

    /// Runs `edit`, and on an error puts the set back as it was.
    #[cfg(feature = "scene")]
    pub(crate) fn all_or_nothing(&mut self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.set().clone();
        let journal_mark = self.world.model.journal_mark();
        let result = edit(self);
        if result.is_err() {
            *self.set() = before;
            self.world.model.truncate_journal(journal_mark);
        }
        result
    }

    /// Returns the set, if it is of a kind that can gain and lose particles, and the device has room for `more`.
    pub(super) fn resizable(&mut self, more: u64) -> Result<&mut Set> {
        if self.set().matter.kind == Kind::Fabric {
            return Err(check::invalid("the set", "a fabric", "fluid, grains or debris, to gain or lose particles"));
        }
        let needed = self.set().bound().saturating_add(more);
        check_count(self.world.pipeline.gpu(), needed)?;
        Ok(self.set())
    }

    /// Adds all of the particles or, on an error, none. Returns the first one's id, which the others follow.
    pub fn spawn(&mut self, particles: impl IntoIterator<Item = Particle>) -> Result<u32> {
        let particles = particles.into_iter();
        let first = self.resizable(particles.size_hint().0 as u64)?.next_id();
        let mut all = Vec::new();
        for particle in particles {
            all.push(particle);
            // An iterator that is too long is refused before it has taken all the memory.
            if all.len().is_power_of_two() {
                self.resizable(all.len() as u64)?;
            }
        }
        self.resizable(all.len() as u64)?.spawn(&all)?;
        self.note(|| ParticleCommand::Spawn(all));
        Ok(first)
    }

    /// Fills a convex geometry with a lattice of copies of `particle`. The geometry is placed where `particle` is, and
    /// turned by `rotation`. Returns the id of the first new particle, and their number.
    pub fn fill(&mut self, geometry: GeometryId, rotation: Quat, particle: Particle) -> Result<(u32, u32)> {
        let spacing = f64::from(self.set().matter.spacing());
        let geometries = self.world.model.geometries();
        let cooked = &geometries[geometries.slot_of(geometry)?].cooked;
        let rotation = check::rotation(rotation)?;
        if cooked.concave.is_some() {
            return Err(Error::NotConvex { role: "filled with particles" });
        }
        let solid = Convex::new(cooked, Pose::default());
        let half = (glam::Mat3::from_quat(cooked.rotation).abs() * cooked.extent + cooked.radius).as_dvec3();
        let center = cooked.center.as_dvec3();
        let counts = (2.0 * half / spacing + LATTICE_ROUNDING).floor().max(DVec3::ONE);
        let counts = if self.world.model.config().planar { counts.with_z(1.0) } else { counts };
        // Refusing a lattice that is far too large now saves going through all its points.
        self.resizable((counts.element_product() / MAX_BOX_TO_SOLID_RATIO) as u64)?;

        // The lattice is filled one horizontal layer at a time, from the bottom.
        let [across, high, deep] = counts.as_u64vec3().to_array();
        let lattice =
            (0..across * high * deep).map(|i| glam::u64vec3(i % across, i / across / deep, i / across % deep));
        let points = lattice.map(|index| center + (index.as_dvec3() - 0.5 * (counts - 1.0)) * spacing);
        let inside = points.filter(|&point| solid.gap_to(&Convex::point(point), DVec3::ZERO).distance <= 0.0);
        let first = self.spawn(inside.map(|point| particle.offset(rotation.as_dquat() * point)))?;
        Ok((first, self.set().next_id().wrapping_sub(first)))
    }

    /// Teleports a particle to a position in world space.
    pub fn set_position(&mut self, particle: u32, position: impl Into<DVec3>) -> Result<()> {
        let position = position.into();
        let from_origin = self.set().near(position)?;
        self.set().edit(particle, ParticleEditFlags::MOVED)?.position = from_origin;
        self.world.model.wake_bodies_on_particles(self.slot);
        self.note(|| ParticleCommand::Position(particle, position));
        Ok(())
    }

    /// Sets a particle's velocity.
    pub fn set_velocity(&mut self, particle: u32, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = self.world.model.cells().plane.vector("velocity", check::local("velocity", velocity.into())?)?;
        self.set().edit(particle, ParticleEditFlags::VELOCITY_SET)?.velocity = velocity;
        self.note(|| ParticleCommand::Velocity(particle, velocity));
        Ok(())
    }

    /// Removes a particle.
    pub fn remove(&mut self, particle: u32) -> Result<()> {
        self.resizable(0)?.edit(particle, ParticleEditFlags::REMOVED)?;
        self.world.model.wake_bodies_on_particles(self.slot);
        self.note(|| ParticleCommand::Remove(particle));
        Ok(())
    }

    /// Adds an emitter. Its id is valid in this set alone.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId> {
        let source = self.resizable(0)?.source(emitter)?;
        self.note(|| ParticleCommand::AddEmitter(emitter));
        Ok(self.set().emitters.insert(source))
    }

    /// Moves or changes an emitter.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<()> {
        let slot = self.set().emitters.slot_of(id)?;
        self.set().replace_emitter(slot, emitter)?;
        self.note(|| ParticleCommand::SetEmitter(id, emitter));
        Ok(())
    }

    /// Removes an emitter.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<()> {
        let slot = self.set().emitters.slot_of(id)?;
        self.set().emitters.remove(slot);
        self.note(|| ParticleCommand::RemoveEmitter(id));
        Ok(())
    }

    /// Replaces the regions that remove this set's particles. A [kill field](Field::kill) removes those of every set.
    pub fn set_sinks(&mut self, regions: &[Region]) -> Result<()> {
        check::within("the number of sinks", regions.len(), 0..=World::MAX_FIELDS)?;
        let cells = self.world.model.cells();
        let sinks = regions.iter().map(|&region| Field::kill(region).checked(cells)).collect::<Result<_>>()?;
        self.resizable(0)?.sinks = sinks;
        self.set().has_new_sinks = !regions.is_empty();
        self.note(|| ParticleCommand::Sinks(regions.into()));
        Ok(())
    }

    /// Pauses the emitters for the next tick. A replay calls this where the recorded run paused them because the set
    /// was full.
    pub(crate) fn pause_emitters(&mut self) -> Result<()> {
        self.set().is_paused = true;
        self.note(|| ParticleCommand::PauseEmitters);
        Ok(())
    }

    /// Changes the set's [wind](Matter::wind), or with `None` takes the air away.
    pub fn set_wind(&mut self, velocity: Option<Vec3>) -> Result<()> {
        self.set().matter.wind = velocity.map(|velocity| check::local("wind", velocity)).transpose()?;
        self.note(|| ParticleCommand::Wind(velocity));
        Ok(())
    }

    /// Starts or stops [counting](ParticlesRef::count_in) the set's particles in a sensor. A set can watch up to 32
    /// sensors.
    pub fn watch(&mut self, sensor: ShapeId, is_watched: bool) -> Result<()> {
        let model = &self.world.model;
        if !model.shapes()[model.shapes().slot_of(sensor)?].shape.is_sensor && is_watched {
            return Err(check::invalid("sensor", sensor, "a shape that is a sensor"));
        }
        let mut watched = model.particles()[self.slot].watched.clone();
        watched.retain(|&(id, _)| id != sensor && model.shapes().slot_of(id).is_ok());
        if is_watched {
            watched.push((sensor, None));
        }
        check::within("the number of watched sensors", watched.len(), 0..=MOST_WATCHED)?;
        self.set().watched = watched;
        self.note(|| ParticleCommand::Watch(sensor, is_watched));
        Ok(())
    }

    /// Asks for the particles to be read back with the next tick's report. Nothing waits for it.
    pub fn read(&mut self) -> ParticleRead {
        let tick = self.world.model.next_tick();
        self.set().read.get_or_insert_with(|| ParticleRead::new(tick)).clone()
    }
}
