//! The host's record of a set of particles.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3};

use super::particle::{nozzle_sites, relative_position};
use super::tears::Tears;
use super::topology::FabricTopology;
use super::whole_move::WholeMove;
use super::{Emitter, Fabric, Kind, Matter, Particle, ParticleRead};
use crate::base::arena::{Arena, StoredArena};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, EmitterId, ShapeId};
use crate::base::math::Cells;
use crate::base::plane::Plane;
use crate::schema::{self, ParticleEditFlags};

/// The most sensors in which a set can count its particles.
pub const MOST_WATCHED: usize = schema::MAX_SENSORS as usize;

/// A point that holds one particle of a fabric.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Pin {
    pub particle: u32,
    /// The body that the point is fixed in, or `None` if the point is in the world.
    pub body: Option<BodyId>,
    /// The point at the end of the last tick and at the end of the next, in the frame of the body or of the set.
    pub points: [Vec3; 2],
    /// False once the pin has been released.
    pub holds: bool,
}

/// An emitter that has been checked, with its progress.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct EmitterState {
    /// What each tick's batch is made from. Its `count` and the id of its particle are filled in for each tick.
    #[serde(rename = "nozzle")]
    batch: schema::EmitterBatch,
    /// The rate in particles a second.
    rate: f64,
    /// The fraction of a particle that earlier ticks have left to be emitted.
    #[serde(rename = "owed")]
    remainder: f64,
}

impl EmitterState {
    /// How many particles are due by the end of the next tick, including a fraction that the tick leaves over.
    fn particles_due(&self, dt: f32) -> f64 {
        self.remainder + self.rate * f64::from(dt)
    }
}

/// The counts of a set's particles at the end of some tick.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Population {
    /// How many particles the set has had in all.
    pub born: u64,
    /// How many of them are left.
    pub living: u32,
}

/// What the host knows about a set of particles, and the changes that wait for the next tick.
#[derive(Clone)]
pub struct Set {
    pub matter: Matter,
    cells: Cells,
    /// The set's positions are relative to the corner of this cell, which is that of its first particle or emitter.
    pub cell: Option<IVec3>,
    /// The topology is empty unless the set is a fabric.
    pub topology: std::sync::Arc<FabricTopology>,
    /// The tears as of the last report.
    pub tears: Tears,
    pub pins: Vec<Pin>,
    /// The least mass of any particle or emitter's particle so far.
    pub lightest: f32,
    /// The greatest such mass.
    pub heaviest: f32,
    /// Whether any particle has been given a lifetime.
    pub is_mortal: bool,
    pub emitters: Arena<EmitterId, EmitterState>,
    /// The kill fields that act on this set alone.
    pub sinks: Vec<schema::Field>,
    /// The sensors that count the set's particles, each with its last reported count.
    pub watched: Vec<(ShapeId, Option<u32>)>,
    /// How many particles the set has had in all, up to and including the last recorded tick.
    pub born: u64,
    /// The counts in the last report, which may be several ticks behind `born`.
    pub known: Population,
    /// The particles that the next tick uploads.
    pub given: Vec<schema::Particle>,
    /// The next tick's edits, by the id of the particle.
    pub edits: BTreeMap<u32, schema::ParticleEdit>,
    /// How the next tick moves a fabric as a whole.
    pub pending_move: WholeMove,
    /// The particle that the next tick's passes make new ones from, and how many they may make.
    allowed_births: Option<(schema::Particle, u32)>,
    /// The readback that the next tick is to fill, if one has been asked for.
    pub read: Option<ParticleRead>,
    /// Whether a sink has been added since the last recorded tick.
    pub has_new_sinks: bool,
    /// Whether the emitters give nothing in the next tick: see `pause_full_emitters` in src/pipeline/overflow.rs.
    pub is_paused: bool,
    /// The last tick that could not be recorded because the set was full, or zero if there was none.
    pub refused_tick: u64,
    /// The last tick that was given removals after it had been refused for a full set, or zero if there was none.
    pub draining_tick: u64,
    /// Whether the set is full, and has been given a sink or a kill field since it filled up.
    pub awaits_drain: bool,
}

/// What a tick reports about a set.
#[derive(Clone)]
pub struct SetReport {
    pub id: crate::base::id::ParticlesId,
    /// How many particles the set has had in all, up to and including this tick.
    pub born: u64,
    /// How many particles this tick added.
    pub spawned: u32,
    /// How many particles are left. `None` if the count was not read back, in which case no particle can have died.
    pub living: Option<u32>,
    /// The watched sensors, each with the number of particles inside it.
    pub sensors: Vec<(ShapeId, u32)>,
    /// The bits that the tick has set in a fabric's tears, and the two particles of each link that has torn.
    pub tear_bits: Vec<u32>,
    pub torn_links: Vec<[u32; 2]>,
    /// Whether the tick began by mending the fabric.
    pub was_reset: bool,
}

/// The stored form of a set. The particles that are on the GPU are stored separately.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredSet {
    matter: Matter,
    cell: Option<IVec3>,
    pins: Vec<Pin>,
    lightest: f32,
    is_mortal: bool,
    emitters: StoredArena<EmitterState>,
    sinks: Vec<schema::Field>,
    watched: Vec<(ShapeId, Option<u32>)>,
    births: Population,
    given: Vec<schema::Particle>,
    edits: Vec<schema::ParticleEdit>,
    /// A file that lacks this has the lightest in its place.
    #[serde(default)]
    heaviest: f32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tears: Vec<u32>,
    #[serde(default, skip_serializing_if = "WholeMove::is_empty")]
    pending_move: WholeMove,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    allowed_births: Option<(schema::Particle, u32)>,
}

impl Set {
    /// No tick may be in flight, so that the last report's counts are the current ones.
    pub fn stored(&self) -> StoredSet {
        StoredSet {
            matter: self.matter.clone(),
            cell: self.cell,
            pins: self.pins.clone(),
            lightest: self.lightest,
            is_mortal: self.is_mortal,
            emitters: self.emitters.stored(|_, emitter| emitter.clone()),
            sinks: self.sinks.clone(),
            watched: self.watched.clone(),
            births: self.known,
            given: self.given.clone(),
            edits: self.edits.values().copied().collect(),
            heaviest: self.heaviest,
            tears: self.tears.bits().iter().copied().collect(),
            pending_move: self.pending_move,
            allowed_births: self.allowed_births,
        }
    }

    pub fn restored(stored: &StoredSet, cells: Cells, tag: u16) -> Result<Self> {
        let mut set = Self::new(stored.matter.clone(), cells, tag)?;
        check::within("the number of pins", stored.pins.len(), set.pins.len()..=set.pins.len())?;
        check::within("the number of watched sensors", stored.watched.len(), 0..=MOST_WATCHED)?;
        check::within("the particles born", stored.births.born, stored.births.living.into()..=u64::MAX / 2)?;
        set.emitters.restore(&stored.emitters, |emitter| {
            check::within("rate", emitter.rate, 0.0..=1e9)?;
            check::within("owed", emitter.remainder, 0.0..=1.0)?;
            Ok(emitter.clone())
        })?;
        for &bit in &stored.tears {
            check::slot("a tear", bit, set.topology.tear_bits())?;
        }
        for pin in &stored.pins {
            check::slot("a pin's particle", pin.particle, set.topology.fabric_vertices.len() as u32)?;
        }
        let has_particles = stored.lightest < f32::MAX;
        Ok(Self {
            heaviest: if has_particles { stored.heaviest.max(stored.lightest) } else { 0.0 },
            tears: Tears::new(&set.topology, stored.tears.iter().copied().collect()),
            pending_move: stored.pending_move.check()?,
            allowed_births: stored.allowed_births.filter(|_| set.matter.kind != Kind::Fabric),
            cell: stored.cell,
            pins: stored.pins.clone(),
            lightest: stored.lightest,
            is_mortal: stored.is_mortal,
            sinks: stored.sinks.clone(),
            watched: stored.watched.clone(),
            born: stored.births.born,
            known: stored.births,
            given: stored.given.clone(),
            edits: stored.edits.iter().map(|&edit| (edit.id, edit)).collect(),
            ..set
        })
    }

    /// Takes the counts from a tick's report.
    pub fn take_in(&mut self, report: &SetReport) {
        let living = report.living.unwrap_or(self.known.living + report.spawned);
        self.known = Population { born: report.born, living };
        self.tears.take_in(&self.topology, &report.tear_bits, report.was_reset);
        for (id, count) in &mut self.watched {
            *count = report.sensors.iter().find(|(sensor, _)| sensor == id).map(|&(_, count)| count);
        }
    }

    pub fn new(matter: Matter, cells: Cells, tag: u16) -> Result<Self> {
        matter.check()?;
        let mut set = Self {
            matter,
            cells,
            cell: None,
            topology: Default::default(),
            pins: Vec::new(),
            tears: Tears::default(),
            lightest: f32::MAX,
            heaviest: 0.0,
            pending_move: WholeMove::default(),
            allowed_births: None,
            is_mortal: false,
            emitters: Arena::new(tag),
            sinks: Vec::new(),
            watched: Vec::new(),
            born: 0,
            known: Population::default(),
            given: Vec::new(),
            edits: BTreeMap::new(),
            read: None,
            has_new_sinks: false,
            is_paused: false,
            refused_tick: 0,
            draining_tick: 0,
            awaits_drain: false,
        };
        if let Some(fabric) = set.matter.fabric.clone() {
            set.add_fabric(&fabric)?;
        }
        Ok(set)
    }

    /// Gives a new set the particles, the topology and the pins of its fabric.
    fn add_fabric(&mut self, fabric: &Fabric) -> Result<()> {
        let rest_shape = fabric.rest_shape()?;
        self.cell = Some(self.cell_for(rest_shape.points[0])?);
        let points = rest_shape.points.iter().map(|&point| self.near(point)).collect::<Result<Vec<_>>>()?;
        self.topology = FabricTopology::new(fabric, &points, rest_shape.triangles, self.matter.spacing())?.into();
        self.tears = Tears::new(&self.topology, Default::default());
        for &(particle, attachment) in &fabric.pins {
            let (body, point) = match attachment {
                Some((body, point)) => (Some(body), check::local("point", point)?),
                None => (None, points[particle as usize]),
            };
            self.pins.push(Pin { particle, body, points: [point; 2], holds: true });
        }
        let mass = fabric.mass / points.len() as f32;
        let velocity = fabric.velocity;
        for position in points {
            self.queue_particle(schema::Particle { position, mass, velocity, life: f32::MAX, ..Default::default() });
        }
        Ok(())
    }

    pub fn plane(&self) -> Plane {
        self.cells.plane
    }

    /// Whether the set is a fabric that was made with triangles, which a rope is not.
    pub fn has_triangles(&self) -> bool {
        !self.topology.triangles.is_empty()
    }

    /// The point in the world that the set's positions are relative to.
    pub fn origin(&self) -> DVec3 {
        self.cells.join(self.cell.unwrap_or_default(), Vec3::ZERO)
    }

    /// The set's cell, or the cell of `position` if the set has none yet.
    fn cell_for(&self, position: DVec3) -> Result<IVec3> {
        let (cell, _) = self.cells.split(self.cells.check("position", position)?);
        Ok(self.cell.unwrap_or(cell))
    }

    /// An upper bound on the number of particles, including those that the next tick uploads. The host cannot know how
    /// many have died since the last report, so it assumes that none has.
    pub fn bound(&self) -> u64 {
        u64::from(self.known.living) + (self.born - self.known.born) + self.given.len() as u64
    }

    /// The id of the next particle to be made. Ids count up, and wrap.
    pub fn next_id(&self) -> u32 {
        (self.born + self.given.len() as u64) as u32
    }

    /// Updates what the set knows about the masses and lifetimes of its particles.
    fn account_for(&mut self, particle: &schema::Particle) {
        self.lightest = self.lightest.min(particle.mass);
        self.heaviest = self.heaviest.max(particle.mass);
        self.is_mortal |= particle.life < f32::MAX;
    }

    /// Gives a checked particle its id, and queues it for the next tick.
    fn queue_particle(&mut self, particle: schema::Particle) {
        self.account_for(&particle);
        self.given.push(schema::Particle { id: self.next_id(), ..particle });
    }

    /// Queues particles for the next tick. If any is invalid, nothing changes.
    pub fn spawn(&mut self, particles: &[Particle]) -> Result<()> {
        let Some(first) = particles.first() else { return Ok(()) };
        let cell = self.cell_for(first.position)?;
        let origin = self.cells.join(cell, Vec3::ZERO);
        let mut checked = Vec::with_capacity(particles.len());
        for particle in particles {
            checked.push(particle.checked(origin, self.matter.spacing(), self.cells.plane)?);
        }
        for particle in checked {
            self.queue_particle(particle);
        }
        self.cell = Some(cell);
        Ok(())
    }

    /// Checks an emitter and prepares the set for its particles. The caller puts the result in `emitters`.
    pub fn source(&mut self, emitter: Emitter) -> Result<EmitterState> {
        let cell = self.cell_for(emitter.particle.position)?;
        let origin = self.cells.join(cell, Vec3::ZERO);
        let (batch, rate) = emitter.checked(origin, self.matter.spacing(), self.cells.plane)?;
        self.cell = Some(cell);
        self.account_for(&batch.template_particle);
        Ok(EmitterState { batch, rate, remainder: 0.0 })
    }

    /// Leaves room for the next tick's passes to make so many copies of a particle.
    pub fn allow_births(&mut self, template: Particle, room: u32) -> Result<()> {
        let cell = self.cell_for(template.position)?;
        let particle = template.checked(self.cells.join(cell, Vec3::ZERO), self.matter.spacing(), self.cells.plane)?;
        self.cell = Some(cell);
        self.account_for(&particle);
        // A pass may give any particle a lifetime.
        self.is_mortal = true;
        self.allowed_births = Some((particle, room));
        Ok(())
    }

    /// The number of particles that the next tick's passes may make. A full set pauses them as it does its emitters.
    pub fn birth_room(&self) -> u32 {
        self.allowed_births.filter(|_| !self.is_paused).map_or(0, |(_, room)| room)
    }

    /// What those particles are made from. Their ids follow those of the emitters' particles.
    pub fn birth_template(&self, dt: f32) -> schema::Particle {
        let id = self.next_id().wrapping_add(self.emitted(dt) as u32);
        schema::Particle { id, ..self.allowed_births.unwrap_or_default().0 }
    }

    /// The new emitter takes over the old one's progress, so the stream neither stutters nor repeats its pattern.
    pub fn replace_emitter(&mut self, slot: u32, emitter: Emitter) -> Result<()> {
        let mut replacement = self.source(emitter)?;
        replacement.remainder = self.emitters[slot].remainder;
        replacement.batch.emitted = self.emitters[slot].batch.emitted;
        self.emitters[slot] = replacement;
        Ok(())
    }

    /// Checks a position in the world, and makes it relative to the set's origin.
    pub fn near(&self, position: DVec3) -> Result<Vec3> {
        relative_position(self.origin(), position, self.cells.plane)
    }

    /// Adds `flag` to the next tick's edit of a particle, and returns that edit for the caller to fill in.
    pub fn edit(&mut self, id: u32, flag: ParticleEditFlags) -> Result<&mut schema::ParticleEdit> {
        if u64::from(id) >= self.born + self.given.len() as u64 {
            return Err(check::invalid("particle", id, format!("below {}, as all are so far", self.next_id())));
        }
        let edit = self.edits.entry(id).or_insert(schema::ParticleEdit { id, ..Default::default() });
        edit.flags |= flag;
        Ok(edit)
    }

    /// Whether any of the next tick's edits removes a particle.
    pub fn has_removals(&self) -> bool {
        self.edits.values().any(|edit| edit.flags.contains(ParticleEditFlags::REMOVED))
    }

    /// An upper bound on the number of particles once the next tick's emitters and passes have run.
    pub fn next_bound(&self, dt: f32) -> u64 {
        self.bound() + self.emitted(dt) + u64::from(self.birth_room())
    }

    fn emitted(&self, dt: f32) -> u64 {
        self.emitter_batches(dt).iter().map(|batch| u64::from(batch.count)).sum()
    }

    /// What each emitter emits in the next tick. The ids follow those of the uploaded particles.
    pub fn emitter_batches(&self, dt: f32) -> Vec<schema::EmitterBatch> {
        let mut batches = Vec::new();
        if self.is_paused {
            return batches;
        }
        let mut id = self.next_id();
        for (_, emitter) in self.emitters.iter() {
            let count = emitter.particles_due(dt) as u32;
            let template_particle = schema::Particle { id, ..emitter.batch.template_particle };
            let mut sites = 0;
            if self.matter.is_searched() {
                sites = nozzle_sites(&emitter.batch, emitter.rate, self.matter.spacing(), self.cells.plane);
            }
            batches.push(schema::EmitterBatch { template_particle, count, sites, ..emitter.batch });
            id = id.wrapping_add(count);
        }
        batches
    }

    /// Advances the emitters and clears the pending changes, once the next tick has been recorded with them.
    pub fn close_tick(&mut self, dt: f32) {
        for (slot, batch) in self.emitters.slots().into_iter().zip(self.emitter_batches(dt)) {
            let emitter = &mut self.emitters[slot];
            emitter.remainder = emitter.particles_due(dt).fract();
            emitter.batch.emitted = emitter.batch.emitted.wrapping_add(batch.count);
            self.born += u64::from(batch.count);
        }
        self.born += std::mem::take(&mut self.given).len() as u64;
        for pin in &mut self.pins {
            pin.points[0] = pin.points[1];
        }
        self.born += u64::from(self.birth_room());
        self.allowed_births = None;
        self.pending_move = WholeMove::default();
        self.edits.clear();
        self.read = None;
        self.has_new_sinks = false;
        self.is_paused = false;
    }
}
