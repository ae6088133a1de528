//! The particles' part of a tick's inputs, and of the tick's report.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use super::arrays::{Arrays, PARTICLE_BYTES};
use super::params::PoolUploads;
use super::pool::Pool;
use super::pools::Pools;
use super::tables::{StagedTables, StagingRing, Tables};
use super::user_pass::{ParticlePassOutputs, PassInputs, PassRequests};
use crate::base::error::Result;
use crate::base::id::{ParticlesId, ShapeId};
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::particles::{FabricTopology, Families, Kind, ParticleRead, SetReport, set_bits};
use crate::schema::{self, FieldKind, MatterKind, PoolParams, SetFlags, SetParams, SetStatus, Tick};

/// The number of pieces that each set has in a report.
pub const SET_ATTACHMENTS: usize = 5;

/// All that a tick needs for its particles.
#[derive(Default)]
pub struct ParticleInputs {
    /// The pools as the tick leaves them.
    pub next_pools: Pools,
    pub pools: Vec<PoolInputs>,
}

pub struct PoolInputs {
    pub pool: Arc<Pool>,
    pub(super) params: PoolParams,
    pub(super) tables: Arc<Tables>,
    pub(super) staged: StagedTables,
    /// The particles that the host has made, if there are any.
    pub(super) given: Option<Buffer>,
    pub(super) edits: Option<Buffer>,
    pub sets: Vec<SetInputs>,
}

pub struct SetInputs {
    pub id: ParticlesId,
    pub(super) arrays: Arrays,
    /// Where the set still lies, if it has a new pool for this tick.
    pub(super) old_arrays: Option<Arrays>,
    pub(super) params: SetParams,
    /// An upper bound on the number of particles.
    pub(super) bound: u32,
    pub(super) pass: Option<PassInputs>,
    /// Whether any particle can die in this tick.
    pub(super) can_die: bool,
    /// Whether any can be dead before the solver.
    pub(super) has_removals: bool,
    pub(super) has_pinned_bodies: bool,
    topology: Arc<FabricTopology>,
    /// The number of particles that the set has ever had, with those of this tick.
    born: u64,
    /// The point that the particles' positions are counted from.
    origin: DVec3,
    /// The sensors that count the particles.
    watched: Vec<ShapeId>,
    /// The request to read the particles back after this tick, if there is one.
    read: Option<ParticleRead>,
}

/// What the host keeps for particles between two ticks.
pub struct Resources<'a> {
    pub pools: &'a Pools,
    pub staging: &'a mut StagingRing,
    pub requests: &'a mut PassRequests,
}

impl ParticleInputs {
    /// Uploads what the model's next tick needs. `bounds` has the most particles that the set in each slot can have.
    pub fn new(gpu: &Gpu, model: &Model, tick: &Tick, bounds: &HashMap<u32, u32>, kept: Resources<'_>) -> Result<Self> {
        let families = Families::of(model.particles(), model.config().worlds);
        let next_pools = kept.pools.next(gpu, model, &families, bounds)?;
        let mut pools = Vec::new();
        for pool in &next_pools.pools {
            let PoolUploads { contents, given, edits, .. } = PoolUploads::of(pool, model, tick, &families, bounds);
            let mut sets = Vec::new();
            for (&(id, _), &params) in pool.layout.members.iter().zip(&contents.sets) {
                let set = &model.particles()[id.index()];
                let arrays = next_pools.arrays[&id].clone();
                let pass = kept.requests.inputs(gpu, (id, set), &arrays, tick.dt, model.is_journaling())?;
                let fields = &contents.fields[params.fields[0] as usize..params.fields[1] as usize];
                let has_kill_field = fields.iter().any(|field| field.kind == FieldKind::Kill);
                let has_removals = set.has_removals() || params.birth_room > 0;
                let can_die = set.is_mortal || has_removals || has_kill_field || pass.is_some();
                sets.push(SetInputs {
                    id,
                    old_arrays: kept.pools.arrays.get(&id).filter(|old| !old.storage.is(&pool.storage)).cloned(),
                    arrays,
                    params,
                    bound: bounds[&id.index()],
                    pass,
                    can_die: can_die && set.matter.kind != Kind::Fabric,
                    has_removals,
                    has_pinned_bodies: set.pins.iter().any(|pin| pin.body.is_some()),
                    topology: set.topology.clone(),
                    born: set.born + u64::from(params.uploaded + params.emitted + params.birth_room),
                    origin: set.origin(),
                    watched: set.watched.iter().map(|&(id, _)| id).collect(),
                    read: set.read.clone(),
                });
            }
            pools.push(PoolInputs {
                pool: pool.clone(),
                params: contents.pool,
                tables: pool.tables_for(gpu, &contents)?,
                staged: kept.staging.stage(gpu, &contents)?,
                given: match given[..] {
                    [only] => upload_any(gpu, "given", only)?,
                    _ => upload_any(gpu, "given", &given.concat())?,
                },
                edits: upload_any(gpu, "particle edits", &edits)?,
                sets,
            });
        }
        Ok(Self { next_pools, pools })
    }

    pub fn is_empty(&self) -> bool {
        self.pools.is_empty()
    }

    pub fn sets(&self) -> impl Iterator<Item = &SetInputs> {
        self.pools.iter().flat_map(|pool| &pool.sets)
    }

    pub fn upload_bytes(&self) -> u64 {
        let of_pool = |pool: &PoolInputs| {
            pool.staged.bytes() + pool.given.iter().chain(&pool.edits).map(|buffer| buffer.size()).sum::<u64>()
        };
        self.pools.iter().map(of_pool).sum()
    }

    /// Lists what is read back with the report: [`SET_ATTACHMENTS`] ranges of bytes for each of [`sets`](Self::sets).
    pub fn attachments(&self) -> impl Iterator<Item = (&Buffer, Range<u64>)> {
        self.pools.iter().flat_map(|pool| pool.sets.iter().flat_map(|set| set.attachments(&pool.pool)))
    }

    /// Lets later ticks use the staging buffers, once this tick has finished.
    pub fn give_back(&self, ring: &mut StagingRing) {
        for pool in &self.pools {
            ring.give_back(pool.staged.staging.clone());
        }
    }
}

fn upload_any<T: bytemuck::Pod>(gpu: &Gpu, name: &'static str, elements: &[T]) -> Result<Option<Buffer>> {
    (!elements.is_empty()).then(|| gpu.upload(name, elements, Usages::STORAGE)).transpose()
}

impl PoolInputs {
    pub(super) fn has(&self, test: impl Fn(&SetInputs) -> bool) -> bool {
        self.sets.iter().any(test)
    }

    pub(super) fn has_kind(&self, kind: MatterKind) -> bool {
        self.has(|set| set.params.head.kind == kind)
    }

    pub(super) fn has_flag(&self, flags: SetFlags) -> bool {
        self.has(|set| set.params.head.flags.intersects(flags))
    }

    /// The most passes that any set can make in a substep. A set may have to take as many steps as another of its
    /// family.
    pub(super) fn most_passes(&self) -> u32 {
        let mut family_steps = vec![0; self.sets.len()];
        for SetInputs { params, .. } in &self.sets {
            family_steps[params.family as usize] = params.max_steps.max(family_steps[params.family as usize]);
        }
        let passes = self.sets.iter().map(|set| family_steps[set.params.family as usize] * set.params.head.iterations);
        passes.max().unwrap_or(0)
    }
}

impl SetInputs {
    /// These are the status, unless the host can work it out; the particles, if they were asked for; the new tears; and
    /// the changes and the births of the user's passes, for a recording. One that is not wanted is empty.
    fn attachments<'a>(&'a self, pool: &'a Pool) -> [(&'a Buffer, Range<u64>); SET_ATTACHMENTS] {
        let storage = &self.arrays.storage;
        let [particles, _, status, tears] = self.arrays.place.byte_ranges();
        let needs_status = self.can_die || !self.watched.is_empty() || self.read.is_some();
        let read_bytes = if self.read.is_some() { u64::from(self.bound) * PARTICLE_BYTES } else { 0 };
        let [changes, births] = match &self.pass {
            Some(pass) => {
                let [changes, births] = pass.recorded_sizes();
                [(&pass.arrays.changes, 0..changes), (&pass.arrays.births, 0..births)]
            }
            None => [(&storage.statuses, 0..0), (&storage.statuses, 0..0)],
        };
        [
            (&storage.statuses, if needs_status { status } else { 0..0 }),
            (&storage.particles, particles.start..particles.start + read_bytes),
            (&pool.new_tears, tears),
            changes,
            births,
        ]
    }

    /// Hands the particles to whoever asked for them. Returns the set's report, and what a recording keeps of its
    /// passes.
    pub fn deliver(
        &self,
        [status, particles, tears, changes, births]: [&[u32]; SET_ATTACHMENTS],
        is_skipped: bool,
    ) -> (SetReport, Option<ParticlePassOutputs>) {
        let status = bytemuck::cast_slice::<_, SetStatus>(status).first();
        let living = status.map(|status| status.draw[1]);
        if let (Some(read), Some(living)) = (&self.read, living) {
            read.deliver(self.origin, &bytemuck::cast_slice::<_, schema::Particle>(particles)[..living as usize]);
        }
        let sensor_counts = status.into_iter().flat_map(|status| status.sensors).map(|count| count.0);
        let tear_bits = set_bits(tears);
        let report = SetReport {
            id: self.id,
            born: self.born,
            // The emitters give nothing in a skipped tick.
            spawned: self.params.uploaded + if is_skipped { 0 } else { self.params.emitted },
            living,
            sensors: self.watched.iter().copied().zip(sensor_counts).collect(),
            torn_links: tear_bits.iter().filter_map(|&bit| self.topology.link_of_tear(bit)).collect(),
            tear_bits,
            was_reset: self.params.head.flags.contains(SetFlags::RESET),
        };
        (report, ParticlePassOutputs::decode(self.id, bytemuck::cast_slice(changes), bytemuck::cast_slice(births)))
    }
}
