//! A set's part of a tick's inputs, and of the tick's report.

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use super::arrays::{Arrays, check_count};
use crate::base::error::Result;
use crate::base::id::{ParticlesId, ShapeId};
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::parallel::{Scan, Sort};
use crate::particles::{Kind, MOST_WATCHED, ParticleRead, Set, SetReport};
use crate::schema::{self, FieldKind, NONE, STATUS_COUNT, STATUS_SENSORS, SetFlags, SetParams, Tick};

/// The distance between the parameters of two steps: an alignment of uniforms that every device allows.
pub(super) const STEP_PARAMS_STRIDE: u64 = 256;

pub struct SetInputs {
    pub id: ParticlesId,
    pub arrays: Arrays,
    /// The buffer that still holds the particles, if the arrays have grown for this tick.
    pub(super) old_particles: Option<Buffer>,
    pub(super) kind: Kind,
    /// The parameters that all of the tick's steps have in common.
    pub(super) params: SetParams,
    /// The number of steps in each of the solver's substeps.
    pub(super) steps: u32,
    /// The number of iterations in each step.
    pub(super) iterations: u32,
    /// A [`SetParams`] for each step of the tick.
    pub(super) step_params: Buffer,
    /// The tick's other uploads, by the names that the shaders use.
    pub(super) uploads: [(&'static str, Buffer); 6],
    /// The scratch for sorting by grid bucket, if the particles search for neighbours.
    pub(super) sort: Option<Sort>,
    /// The scratch for ranking the survivors, if any particle can die in this tick.
    pub(super) scan: Option<Scan>,
    pub(super) has_removals: bool,
    pub(super) has_pinned_bodies: bool,
    /// The number of particles that the set has ever had, with those of this tick.
    born: u64,
    /// The point that the particles' positions are counted from.
    origin: DVec3,
    /// The sensors that count the particles.
    watched: Vec<ShapeId>,
    /// The request to read the particles back after this tick, if there is one.
    read: Option<ParticleRead>,
}

impl SetInputs {
    /// Uploads what the set in `slot` needs for the model's next tick. The `old` arrays are kept if they have the room.
    pub fn new(gpu: &Gpu, model: &Model, slot: u32, old: Option<&Arrays>, tick: &Tick, substeps: u32) -> Result<Self> {
        let set = &model.particles()[slot];
        let world = model.world_of(slot);
        let emitter_batches = set.emitter_batches(tick.dt);
        let emitted: u64 = emitter_batches.iter().map(|batch| u64::from(batch.count)).sum();
        let bound = check_count(gpu, set.bound() + emitted)?;
        let (arrays, old_particles) = match old {
            Some(old) if old.capacity >= bound => (old.clone(), None),
            _ => (Arrays::new(gpu, set, bound, old)?, old.map(|old| old.particles.clone())),
        };

        let fields = [model.fields().list_of(world), set.sinks.clone()].concat();
        let edits: Vec<_> = set.edits.values().copied().collect();
        let watched: Vec<_> = set.watched.iter().map(|&(id, _)| id).collect();
        let has_removals = set.has_removals();
        let has_kill_field = fields.iter().any(|field| field.kind == FieldKind::Kill);
        let can_die = (set.is_mortal || has_removals || has_kill_field) && set.matter.kind != Kind::Fabric;
        let params = SetParams {
            cell: set.cell.unwrap_or_default(),
            lightest: set.lightest,
            exposure: model.config().length_unit.powi(-2),
            volume: set.topology.volume,
            bound,
            fields: fields.len() as u32,
            sensors: watched.len() as u32,
            uploaded: set.given.len() as u32,
            spawned: set.given.len() as u32 + emitted as u32,
            edits: edits.len() as u32,
            world,
            gravity: model.gravity_in(world),
            ..set.matter.set_params(tick, model.config().planar)
        };
        let steps = set.matter.steps(tick);
        Ok(Self {
            id: model.particles().id_at(slot),
            arrays,
            old_particles,
            kind: set.matter.kind,
            params,
            steps,
            iterations: set.matter.iterations,
            step_params: gpu.upload("set_params", &step_params(params, tick, substeps, steps), Usages::UNIFORM)?,
            uploads: [
                ("given", gpu.upload("given", &set.given, Usages::STORAGE)?),
                ("emitter_batches", gpu.upload("emitter_batches", &emitter_batches, Usages::STORAGE)?),
                ("particle_edits", gpu.upload("particle edits", &edits, Usages::STORAGE)?),
                ("fields", gpu.upload("fields", &fields, Usages::STORAGE)?),
                ("pins", gpu.upload("pins", &pins(model, set, tick.dt), Usages::STORAGE)?),
                ("watched", gpu.upload("watched", &sensor_slots(model, &watched), Usages::UNIFORM)?),
            ],
            sort: if set.matter.is_searched() { Some(Sort::new(gpu, bound)?) } else { None },
            scan: if can_die { Some(Scan::new(gpu, bound + 1)?) } else { None },
            has_removals,
            has_pinned_bodies: set.pins.iter().any(|pin| pin.body.is_some()),
            born: set.born + u64::from(params.spawned),
            origin: set.origin(),
            watched,
            read: set.read.clone(),
        })
    }

    pub fn upload_bytes(&self) -> u64 {
        self.step_params.size() + self.uploads.iter().map(|(_, buffer)| buffer.size()).sum::<u64>()
    }

    /// Lists what is read back with the report, each with its size: the status, unless the host can work it out, and
    /// the particles, if they were asked for.
    pub fn attachments(&self) -> [(&Buffer, u64); 2] {
        let needs_status = self.scan.is_some() || !self.watched.is_empty() || self.read.is_some();
        let status_bytes = if needs_status { self.arrays.status.size() } else { 0 };
        let read_particles = if self.read.is_some() { u64::from(self.params.bound) } else { 0 };
        let particle_bytes = read_particles * size_of::<schema::Particle>() as u64;
        [(&self.arrays.status, status_bytes), (&self.arrays.particles, particle_bytes)]
    }

    /// Hands the particles to whoever asked for them, and returns the set's report. The two slices are the
    /// [`attachments`](Self::attachments), so either may be empty.
    pub fn deliver(&self, status: &[u32], particles: &[schema::Particle], is_skipped: bool) -> SetReport {
        let living = status.get(STATUS_COUNT as usize).copied();
        if let (Some(read), Some(living)) = (&self.read, living) {
            read.deliver(self.origin, &particles[..living as usize]);
        }
        let sensor_counts = status.iter().copied().skip(STATUS_SENSORS as usize);
        let sensors = self.watched.iter().copied().zip(sensor_counts).collect();
        // The emitters give nothing in a skipped tick.
        let spawned = if is_skipped { self.params.uploaded } else { self.params.spawned };
        SetReport { id: self.id, born: self.born, spawned, living, sensors }
    }
}

/// Returns each step's parameters, padded to [`STEP_PARAMS_STRIDE`].
fn step_params(common: SetParams, tick: &Tick, substeps: u32, steps: u32) -> Vec<[u8; STEP_PARAMS_STRIDE as usize]> {
    let mut table = Vec::new();
    for index in 0..substeps * steps {
        let is_in_last_substep = index / steps + 1 == substeps;
        let mut params = SetParams {
            elapsed: (index % steps + 1) as f32 * common.step,
            time_left: tick.dt - (index + 1) as f32 * common.step,
            // Sensors count particles once in a tick.
            sensors: if is_in_last_substep { common.sensors } else { 0 },
            ..common
        };
        if index == 0 {
            params.flags |= SetFlags::STARTS_TICK;
        }
        let mut bytes = [0; STEP_PARAMS_STRIDE as usize];
        bytes[..size_of::<SetParams>()].copy_from_slice(bytemuck::bytes_of(&params));
        table.push(bytes);
    }
    table
}

/// Returns a fabric's pins as the shaders read them. A pin whose body has been removed lets go.
fn pins(model: &Model, set: &Set, dt: f32) -> Vec<schema::Pin> {
    let mut pins = Vec::new();
    for pin in &set.pins {
        let [from, to] = pin.points;
        let body = match pin.body {
            Some(id) => model.bodies().slot_of(id).ok(),
            None => Some(NONE),
        };
        let holds = pin.holds && body.is_some();
        pins.push(schema::Pin {
            point: to,
            body: body.unwrap_or(NONE),
            velocity: (to - from) / dt,
            is_active: holds.into(),
        });
    }
    pins
}

/// Returns the slot of each watched sensor, with `NONE` for one that has been removed and for the unused entries.
fn sensor_slots(model: &Model, watched: &[ShapeId]) -> [u32; MOST_WATCHED] {
    let mut slots = [NONE; MOST_WATCHED];
    for (slot, &id) in slots.iter_mut().zip(watched) {
        *slot = model.shapes().slot_of(id).unwrap_or(NONE);
    }
    slots
}
