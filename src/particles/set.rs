use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3};

use super::particle::near;
use super::topology::FabricTopology;
use super::{Emitter, Matter, Particle, ParticleRead};
use crate::base::arena::{Arena, StoredArena};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, EmitterId, ShapeId};
use crate::base::math::Cells;
use crate::schema;

pub const MOST_WATCHED: usize = (schema::STATUS_WORDS - schema::STATUS_SENSORS) as usize;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Pin {
    pub particle: u32,
    pub body: Option<BodyId>,
    /// As the last tick ended, and as the next is to.
    pub points: [Vec3; 2],
    pub holds: bool,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Source {
    nozzle: schema::EmitterBatch,
    rate: f64,
    /// The part of a particle that it has yet to give.
    owed: f64,
}

/// How many particles a set had had in all, and how many of them lived, at the end of some tick.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Births {
    pub born: u64,
    pub living: u32,
}

#[derive(Clone)]
pub struct Set {
    pub matter: Matter,
    cells: Cells,
    /// Positions count from this cell's corner. The first particle chooses it.
    pub cell: Option<IVec3>,
    pub topology: std::sync::Arc<FabricTopology>,
    pub pins: Vec<Pin>,
    pub lightest: f32,
    /// Whether any particle has been given a lifetime.
    pub is_mortal: bool,
    pub emitters: Arena<EmitterId, Source>,
    pub sinks: Vec<schema::Field>,
    /// Each with how many particles it last held.
    pub watched: Vec<(ShapeId, Option<u32>)>,
    /// Through the last recorded tick.
    pub born: u64,
    /// As of the last report.
    pub known: Births,
    /// For the next tick.
    pub given: Vec<schema::Particle>,
    pub edits: BTreeMap<u32, schema::ParticleEdit>,
    pub read: Option<ParticleRead>,
    pub has_new_sinks: bool,
    /// Whether its emitters give nothing in the next tick: see `Pipeline::pause_full_emitters`.
    pub is_paused: bool,
    /// The last tick that could not be recorded because the set was full, and the last that was to drain it. Zero for none.
    pub refused_tick: u64,
    pub draining_tick: u64,
    /// Whether it is full, and has been given a sink or a kill field since.
    pub awaits_drain: bool,
}

/// What a tick says of a set.
#[derive(Clone)]
pub struct SetReport {
    pub id: crate::base::id::ParticlesId,
    pub born: u64,
    pub spawned: u32,
    /// None if no particle could die.
    pub living: Option<u32>,
    pub sensors: Vec<(ShapeId, u32)>,
}

/// A set as a snapshot has it, but for the particles on the GPU.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredSet {
    matter: Matter,
    cell: Option<IVec3>,
    pins: Vec<Pin>,
    lightest: f32,
    is_mortal: bool,
    emitters: StoredArena<Source>,
    sinks: Vec<schema::Field>,
    watched: Vec<(ShapeId, Option<u32>)>,
    births: Births,
    given: Vec<schema::Particle>,
    edits: Vec<schema::ParticleEdit>,
}

impl Set {
    /// No tick may be in flight.
    pub fn stored(&self) -> StoredSet {
        let Self { matter, cell, pins, lightest, is_mortal, sinks, watched, known: births, given, .. } = self.clone();
        let (emitters, edits) =
            (self.emitters.stored(|_, source| source.clone()), self.edits.values().copied().collect());
        StoredSet { matter, cell, pins, lightest, is_mortal, emitters, sinks, watched, births, given, edits }
    }

    pub fn restored(stored: &StoredSet, cells: Cells, tag: u16) -> Result<Self> {
        let mut set = Self::new(stored.matter.clone(), cells, tag)?;
        check::within("the number of pins", stored.pins.len(), set.pins.len()..=set.pins.len())?;
        check::within("the number of watched sensors", stored.watched.len(), 0..=MOST_WATCHED)?;
        check::within("the particles born", stored.births.born, stored.births.living.into()..=u64::MAX / 2)?;
        set.emitters.restore(&stored.emitters, |source| {
            check::within("rate", source.rate, 0.0..=1e9)
                .and(check::within("owed", source.owed, 0.0..=1.0))
                .map(|_| source.clone())
        })?;
        Ok(Self {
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

    pub fn take_in(&mut self, report: &SetReport) {
        self.known = Births { born: report.born, living: report.living.unwrap_or(self.known.living + report.spawned) };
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
            lightest: f32::MAX,
            is_mortal: false,
            emitters: Arena::new(tag),
            sinks: Vec::new(),
            watched: Vec::new(),
            born: 0,
            known: Births::default(),
            given: Vec::new(),
            edits: BTreeMap::new(),
            read: None,
            has_new_sinks: false,
            is_paused: false,
            refused_tick: 0,
            draining_tick: 0,
            awaits_drain: false,
        };
        let Some(fabric) = set.matter.fabric.clone() else { return Ok(set) };
        let pattern = fabric.pattern()?;
        set.cell = Some(set.cell_for(pattern.points[0])?);
        let points = pattern.points.iter().map(|&point| set.near(point)).collect::<Result<Vec<_>>>()?;
        set.topology = FabricTopology::new(&fabric, &points, pattern.triangles, set.matter.spacing())?.into();
        for &(particle, held) in &fabric.pins {
            let point = held.map_or(Ok(points[particle as usize]), |(_, point)| check::local("point", point))?;
            set.pins.push(Pin { particle, body: held.map(|(body, _)| body), points: [point; 2], holds: true });
        }
        let (mass, velocity) = (fabric.mass / points.len() as f32, fabric.velocity);
        let particle = |position| schema::Particle { position, mass, velocity, life: f32::MAX, ..Default::default() };
        set.admit(points.into_iter().map(particle).collect());
        Ok(set)
    }

    pub fn origin(&self) -> DVec3 {
        self.cells.join(self.cell.unwrap_or_default(), Vec3::ZERO)
    }

    fn cell_for(&self, position: DVec3) -> Result<IVec3> {
        Ok(self.cell.unwrap_or(self.cells.split(self.cells.check("position", position)?).0))
    }

    /// It has no more particles than this, counting those given for the next tick.
    pub fn bound(&self) -> u64 {
        u64::from(self.known.living) + (self.born - self.known.born) + self.given.len() as u64
    }

    pub fn next_id(&self) -> u32 {
        (self.born + self.given.len() as u64) as u32
    }

    fn note(&mut self, particle: &schema::Particle) {
        self.lightest = self.lightest.min(particle.mass);
        self.is_mortal |= particle.life < f32::MAX;
    }

    fn admit(&mut self, particles: Vec<schema::Particle>) {
        for particle in particles {
            self.note(&particle);
            self.given.push(schema::Particle { id: self.next_id(), ..particle });
        }
    }

    pub fn spawn(&mut self, particles: &[Particle]) -> Result<()> {
        let Some(first) = particles.first() else { return Ok(()) };
        let cell = self.cell_for(first.position)?;
        let checked = |particle: &Particle| {
            particle.checked(self.cells.join(cell, Vec3::ZERO), self.matter.spacing(), self.cells.plane)
        };
        self.admit(particles.iter().map(checked).collect::<Result<_>>()?);
        self.cell = Some(cell);
        Ok(())
    }

    pub fn source(&mut self, emitter: Emitter) -> Result<Source> {
        let cell = self.cell_for(emitter.particle.position)?;
        let (nozzle, rate) =
            emitter.checked(self.cells.join(cell, Vec3::ZERO), self.matter.spacing(), self.cells.plane)?;
        self.cell = Some(cell);
        self.note(&nozzle.template_particle);
        Ok(Source { nozzle, rate, owed: 0.0 })
    }

    /// Keeps its place in the stream.
    pub fn replace_emitter(&mut self, slot: u32, emitter: Emitter) -> Result<()> {
        let mut source = self.source(emitter)?;
        (source.owed, source.nozzle.emitted) = (self.emitters[slot].owed, self.emitters[slot].nozzle.emitted);
        self.emitters[slot] = source;
        Ok(())
    }

    pub fn near(&self, position: DVec3) -> Result<Vec3> {
        near(self.origin(), position, self.cells.plane)
    }

    /// The next tick's edit of a particle, which now does `flag` too.
    pub fn edit(&mut self, id: u32, flag: u32) -> Result<&mut schema::ParticleEdit> {
        if u64::from(id) >= self.born + self.given.len() as u64 {
            return Err(check::invalid("particle", id, format!("below {}, as all are so far", self.next_id())));
        }
        let edit = self.edits.entry(id).or_insert(schema::ParticleEdit { id, ..Default::default() });
        edit.flags |= flag;
        Ok(edit)
    }

    pub fn has_removals(&self) -> bool {
        self.edits.values().any(|edit| edit.flags & schema::PARTICLE_REMOVED != 0)
    }

    /// The most particles that it can have once the emitters have given those of the next tick.
    pub fn next_bound(&self, dt: f32) -> u64 {
        self.bound() + self.emitter_batches(dt).iter().map(|nozzle| u64::from(nozzle.count)).sum::<u64>()
    }

    /// What each emitter gives in the next tick.
    pub fn emitter_batches(&self, dt: f32) -> Vec<schema::EmitterBatch> {
        if self.is_paused {
            return Vec::new();
        }
        let with_ids = |id: &mut u32, (_, source): (u32, &Source)| {
            let count = (source.owed + source.rate * f64::from(dt)) as u32;
            let id = std::mem::replace(id, id.wrapping_add(count));
            let template_particle = schema::Particle { id, ..source.nozzle.template_particle };
            Some(schema::EmitterBatch { template_particle, count, ..source.nozzle })
        };
        self.emitters.iter().scan(self.next_id(), with_ids).collect()
    }

    /// The next tick has been recorded.
    pub fn close_tick(&mut self, dt: f32) {
        for (slot, nozzle) in self.emitters.slots().into_iter().zip(self.emitter_batches(dt)) {
            let source = &mut self.emitters[slot];
            source.owed = (source.owed + source.rate * f64::from(dt)).fract();
            source.nozzle.emitted = source.nozzle.emitted.wrapping_add(nozzle.count);
            self.born += u64::from(nozzle.count);
        }
        self.born += std::mem::take(&mut self.given).len() as u64;
        self.pins.iter_mut().for_each(|pin| pin.points[0] = pin.points[1]);
        self.edits.clear();
        self.read = None;
        self.has_new_sinks = false;
        self.is_paused = false;
    }
}
