//! A set's part of a tick's plan, and of its report.

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use super::arrays::{Arrays, check_count};
use crate::base::error::Result;
use crate::base::id::{ParticlesId, ShapeId};
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::parallel::{Scan, Sort};
use crate::particles::{Kind, MOST_WATCHED, ParticleRead, Set, SetReport};
use crate::schema::{self, FieldKind, NONE, SetFlags, SetParams, Tick};

/// The alignment of a uniform that every device allows.
pub const SET_PARAMS_STRIDE: u64 = 256;

pub struct SetInputs {
    pub id: ParticlesId,
    pub arrays: Arrays,
    /// Where the particles still are, if the arrays have grown.
    pub(super) old_buffers: Option<Buffer>,
    pub(super) kind: Kind,
    /// What is the same in every step.
    pub(super) set_params: SetParams,
    pub(super) steps: u32,
    pub(super) iterations: u32,
    /// For each step of the tick.
    pub(super) mediums: Buffer,
    /// By the names that shaders know them by.
    pub(super) uploads: [(&'static str, Buffer); 6],
    pub(super) sort: Option<Sort>,
    /// If any particle can die in this tick.
    pub(super) scan: Option<Scan>,
    pub(super) has_removals: bool,
    pub(super) has_pinned_bodies: bool,
    born: u64,
    origin: DVec3,
    watched: Vec<ShapeId>,
    read: Option<ParticleRead>,
}

fn pins(model: &Model, set: &Set, dt: f32) -> Vec<schema::Pin> {
    let pins = set.pins.iter().map(|pin| {
        let body = pin.body.map_or(Some(NONE), |id| model.bodies().slot_of(id).ok());
        let velocity = (pin.points[1] - pin.points[0]) / dt;
        schema::Pin {
            point: pin.points[1],
            body: body.unwrap_or(NONE),
            velocity,
            is_active: u32::from(pin.holds && body.is_some()),
        }
    });
    pins.collect()
}

/// Sensors count only in the last substep.
fn mediums(set_params: SetParams, tick: &Tick, substeps: u32, steps: u32) -> Vec<[u8; SET_PARAMS_STRIDE as usize]> {
    let padded = |index: u32| {
        let timed = SetParams {
            flags: set_params.flags | SetFlags::STARTS_TICK.when(index == 0),
            elapsed: (index % steps + 1) as f32 * set_params.step,
            time_left: tick.dt - (index + 1) as f32 * set_params.step,
            sensors: if index / steps + 1 == substeps { set_params.sensors } else { 0 },
            ..set_params
        };
        let mut bytes = [0; SET_PARAMS_STRIDE as usize];
        bytes[..size_of::<SetParams>()].copy_from_slice(bytemuck::bytes_of(&timed));
        bytes
    };
    (0..substeps * steps).map(padded).collect()
}

impl SetInputs {
    pub fn new(gpu: &Gpu, model: &Model, slot: u32, old: Option<&Arrays>, tick: &Tick, substeps: u32) -> Result<Self> {
        let set = &model.particles()[slot];
        let emitter_batches = set.emitter_batches(tick.dt);
        let emitted: u64 = emitter_batches.iter().map(|nozzle| u64::from(nozzle.count)).sum();
        let bound = check_count(gpu, set.bound() + emitted)?;
        let fits = old.filter(|old| old.capacity >= bound);
        let arrays = fits.map_or_else(|| Arrays::new(gpu, set, bound, old), |old| Ok(old.clone()))?;

        let fields = [model.fields().list_of(model.world_of(slot)), set.sinks.clone()].concat();
        let edits: Vec<_> = set.edits.values().copied().collect();
        let has_removals = set.has_removals();
        let can_die = set.is_mortal || has_removals || fields.iter().any(|field| field.kind == FieldKind::Kill);
        let watched: Vec<_> = set.watched.iter().map(|&(id, _)| id).collect();
        let slot_of = |place| watched.get(place).and_then(|&id| model.shapes().slot_of(id).ok()).unwrap_or(NONE);
        let set_params = SetParams {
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
            world: model.world_of(slot),
            gravity: model.gravity_in(model.world_of(slot)),
            ..set.matter.set_params(tick, model.config().planar)
        };
        let steps = set.matter.steps(tick);
        Ok(Self {
            id: model.particles().id_at(slot),
            arrays,
            old_buffers: old.filter(|_| fits.is_none()).map(|old| old.particles.clone()),
            kind: set.matter.kind,
            set_params,
            steps,
            iterations: set.matter.iterations,
            mediums: gpu.upload("set_params", &mediums(set_params, tick, substeps, steps), Usages::UNIFORM)?,
            uploads: [
                ("given", gpu.upload("given", &set.given, Usages::STORAGE)?),
                ("emitter_batches", gpu.upload("emitter_batches", &emitter_batches, Usages::STORAGE)?),
                ("particle_edits", gpu.upload("particle edits", &edits, Usages::STORAGE)?),
                ("fields", gpu.upload("fields", &fields, Usages::STORAGE)?),
                ("pins", gpu.upload("pins", &pins(model, set, tick.dt), Usages::STORAGE)?),
                (
                    "watched",
                    gpu.upload("watched", &std::array::from_fn::<_, MOST_WATCHED, _>(slot_of), Usages::UNIFORM)?,
                ),
            ],
            sort: set.matter.is_searched().then(|| Sort::new(gpu, bound)).transpose()?,
            scan: (can_die && set.matter.kind != Kind::Fabric).then(|| Scan::new(gpu, bound + 1)).transpose()?,
            has_removals,
            has_pinned_bodies: set.pins.iter().any(|pin| pin.body.is_some()),
            born: set.born + u64::from(set_params.spawned),
            origin: set.origin(),
            watched,
            read: set.read.clone(),
        })
    }

    pub fn upload_bytes(&self) -> u64 {
        self.mediums.size() + self.uploads.iter().map(|(_, buffer)| buffer.size()).sum::<u64>()
    }

    /// What goes back with the report: the status if the host cannot foretell it, and the particles if asked for.
    pub fn attachments(&self) -> [(&Buffer, u64); 2] {
        let has_news = self.scan.is_some() || !self.watched.is_empty() || self.read.is_some();
        let particles = u64::from(self.set_params.bound) * size_of::<schema::Particle>() as u64;
        [
            (&self.arrays.status, u64::from(has_news) * self.arrays.status.size()),
            (&self.arrays.particles, u64::from(self.read.is_some()) * particles),
        ]
    }

    /// Hands the particles to whoever asked for them, and returns the rest of the news.
    pub fn deliver(&self, status: &[u32], particles: &[schema::Particle], is_skipped: bool) -> SetReport {
        let living = status.get(schema::STATUS_COUNT as usize).copied();
        if let Some((read, living)) = self.read.as_ref().zip(living) {
            read.deliver(self.origin, &particles[..living as usize]);
        }
        let counts = status.iter().copied().skip(schema::STATUS_SENSORS as usize);
        let sensors = self.watched.iter().copied().zip(counts).collect();
        let spawned = if is_skipped { self.set_params.uploaded } else { self.set_params.spawned };
        SetReport { id: self.id, born: self.born, spawned, living, sensors }
    }
}
