//! The user's own compute passes over a set of particles.
//!
//! As for the passes over bodies, every attempt at a tick encodes them again, and only the kernel that applies what
//! they write is predicated. So that takes effect exactly once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use wgpu::BufferUsages as Usages;

use super::arrays::Arrays;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::{Buffer, Gpu};
use crate::particles::Set;
use crate::schema::{PassRequest, TalusBirth, TalusParticleChange, TalusParticleTick};

/// What a pass from [`ParticlesMut::before_tick`](crate::ParticlesMut::before_tick) binds. [`WGSL`](crate::WGSL) has
/// the types. Growth replaces the arrays, so make the bind group in the pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParticlePassBuffers<'a> {
    /// The device that the world runs on.
    pub device: &'a wgpu::Device,
    /// At least as many as the set has particles, to size a dispatch by.
    pub most_particles: u32,
    /// The room for births that [`allow_births`](crate::ParticlesMut::allow_births) has asked for.
    pub birth_room: u32,
    /// The point in world space that positions are counted from.
    pub origin: DVec3,
    /// A uniform `TalusParticleTick`. A shader has to keep its indices below that struct's `particles` and `births`.
    /// Both are zero when the pass runs for an attempt at the tick that does not take effect.
    pub tick: &'a wgpu::Buffer,
    /// A storage array with a `TalusParticle` for each particle, as the last tick left them. It is only to be read.
    pub particles: &'a wgpu::Buffer,
    /// A storage array with a `TalusParticleChange` for each of those, to write.
    pub changes: &'a wgpu::Buffer,
    /// A storage array of `TalusBirth`s, to write. The new particles are made in this order, and unused entries are
    /// passed over. A birth or a force that is not finite is passed over too.
    pub births: &'a wgpu::Buffer,
}

pub trait ParticlePass: Fn(&mut wgpu::CommandEncoder, ParticlePassBuffers<'_>) + wgpu::WasmNotSendSync {}
impl<F: Fn(&mut wgpu::CommandEncoder, ParticlePassBuffers<'_>) + wgpu::WasmNotSendSync> ParticlePass for F {}

/// What the user's passes over one set wrote in a tick, in the form that a recording stores.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct ParticlePassOutputs {
    set: ParticlesId,
    /// The index of each particle that was changed, with its force and whether it was removed.
    changes: Vec<(u32, Vec3, bool)>,
    births: Vec<StoredBirth>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct StoredBirth {
    index: u32,
    position: Vec3,
    velocity: Vec3,
    life: f32,
    user_data: [u32; 2],
}

impl ParticlePassOutputs {
    /// Returns `None` if the passes have written nothing.
    pub fn decode(set: ParticlesId, changes: &[TalusParticleChange], births: &[TalusBirth]) -> Option<Self> {
        let mut outputs = Self { set, changes: Vec::new(), births: Vec::new() };
        for (index, change) in (0..).zip(changes).filter(|&(_, change)| *change != TalusParticleChange::default()) {
            outputs.changes.push((index, change.force, change.is_removed != 0));
        }
        for (index, birth) in (0..).zip(births).filter(|(_, birth)| birth.is_born != 0) {
            let TalusBirth { position, velocity, life, user_data, .. } = *birth;
            outputs.births.push(StoredBirth { index, position, velocity, life, user_data });
        }
        (!outputs.changes.is_empty() || !outputs.births.is_empty()).then_some(outputs)
    }

    fn upload(&self, gpu: &Gpu, particles: u32, birth_room: u32) -> Result<PassArrays> {
        let mut changes = vec![TalusParticleChange::default(); particles as usize];
        for &(index, force, is_removed) in &self.changes {
            let index = check::slot("a changed particle", index, particles)?;
            changes[index as usize] = TalusParticleChange { force, is_removed: is_removed.into() };
        }
        let mut births = vec![TalusBirth::default(); birth_room as usize];
        for &StoredBirth { index, position, velocity, life, user_data } in &self.births {
            let birth = TalusBirth { position, is_born: 1, velocity, life, user_data, ..TalusBirth::default() };
            births[check::slot("a birth", index, birth_room)? as usize] = birth;
        }
        Ok(PassArrays {
            changes: gpu.upload("changes", &changes, Usages::STORAGE)?,
            births: gpu.upload("births", &births, Usages::STORAGE)?,
            tick: new_tick_buffer(gpu)?,
        })
    }
}

/// The buffers that the passes over one set write to.
#[derive(Clone)]
pub(super) struct PassArrays {
    pub tick: Buffer,
    pub changes: Buffer,
    pub births: Buffer,
}

fn new_tick_buffer(gpu: &Gpu) -> Result<Buffer> {
    gpu.lent_buffer("particle tick", size_of::<TalusParticleTick>() as u64, Usages::STORAGE | Usages::UNIFORM)
}

impl PassArrays {
    fn sizes(particles: u32, birth_room: u32) -> [u64; 2] {
        [
            u64::from(particles) * size_of::<TalusParticleChange>() as u64,
            u64::from(birth_room) * size_of::<TalusBirth>() as u64,
        ]
    }

    fn new(gpu: &Gpu, particles: u32, birth_room: u32) -> Result<Self> {
        let usage = Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        let [changes, births] = Self::sizes(particles.max(1), birth_room.max(1));
        Ok(Self {
            tick: new_tick_buffer(gpu)?,
            changes: gpu.lent_buffer("changes", changes, usage)?,
            births: gpu.lent_buffer("births", births, usage)?,
        })
    }

    fn have_room_for(&self, particles: u32, birth_room: u32) -> bool {
        let [changes, births] = Self::sizes(particles, birth_room);
        self.changes.size() >= changes && self.births.size() >= births
    }
}

/// The passes that have been asked of the next tick.
#[derive(Default)]
pub struct PassRequests {
    passes: HashMap<ParticlesId, Vec<Arc<dyn ParticlePass>>>,
    /// What the passes wrote when a recording was made. A replay has this in place of the passes.
    replayed: Vec<ParticlePassOutputs>,
    /// The buffers that each set's passes last used.
    spares: HashMap<ParticlesId, PassArrays>,
}

/// One tick's passes over one set.
pub(super) struct PassInputs {
    passes: Vec<Arc<dyn ParticlePass>>,
    pub arrays: PassArrays,
    pub request: Buffer,
    pub most_particles: u32,
    pub birth_room: u32,
    origin: DVec3,
    is_replayed: bool,
    /// Whether what the passes write is read back, for a recording.
    is_recorded: bool,
}

impl PassRequests {
    pub fn add(&mut self, set: ParticlesId, pass: Arc<dyn ParticlePass>) {
        self.passes.entry(set).or_default().push(pass);
    }

    pub fn replay(&mut self, outputs: Vec<ParticlePassOutputs>) {
        self.replayed = outputs;
    }

    pub fn has_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    pub fn clear(&mut self) {
        self.spares.retain(|set, _| self.passes.contains_key(set));
        self.passes.clear();
        self.replayed.clear();
    }

    /// Returns `None` for a set that has no pass and no room for births.
    pub(super) fn inputs(
        &mut self,
        gpu: &Gpu,
        (id, set): (ParticlesId, &Set),
        arrays: &Arrays,
        dt: f32,
        is_journaling: bool,
    ) -> Result<Option<PassInputs>> {
        let passes = self.passes.get(&id).cloned().unwrap_or_default();
        let replayed = self.replayed.iter().find(|outputs| outputs.set == id);
        let birth_room = set.birth_room();
        if passes.is_empty() && replayed.is_none() && birth_room == 0 {
            return Ok(None);
        }
        let most_particles = (set.bound() - set.given.len() as u64) as u32;
        let is_recorded = is_journaling && !passes.is_empty();
        let pass_arrays = match (replayed, self.spares.get(&id)) {
            (Some(outputs), _) => outputs.upload(gpu, most_particles, birth_room)?,
            // A report may be copied after later ticks have been attempted, so a recorded tick has buffers of its own.
            _ if is_recorded => PassArrays::new(gpu, most_particles, birth_room)?,
            (_, Some(spare)) if spare.have_room_for(most_particles, birth_room) => spare.clone(),
            _ => {
                let fresh = PassArrays::new(gpu, arrays.capacity(), birth_room)?;
                self.spares.insert(id, fresh.clone());
                fresh
            }
        };
        let template_particle = set.birth_template(dt);
        let request =
            PassRequest { template_particle, set_index: arrays.place.index, birth_room, ..Default::default() };
        Ok(Some(PassInputs {
            passes,
            arrays: pass_arrays,
            request: gpu.upload("request", &[request], Usages::UNIFORM)?,
            most_particles,
            birth_room,
            origin: set.origin(),
            is_replayed: replayed.is_some(),
            is_recorded,
        }))
    }
}

impl PassInputs {
    /// Clears the buffers that the passes write, and encodes the passes.
    pub fn encode(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, set_arrays: &Arrays) {
        if self.is_replayed {
            return;
        }
        let PassArrays { tick, changes, births } = &self.arrays;
        encoder.clear_buffer(changes, 0, None);
        encoder.clear_buffer(births, 0, None);
        // A rollback has not brought the offered particles back.
        set_arrays.offer_particles(encoder, self.most_particles);
        let Self { most_particles, birth_room, origin, .. } = *self;
        let particles = &set_arrays.particles;
        let buffers =
            ParticlePassBuffers { device, most_particles, birth_room, origin, tick, particles, changes, births };
        for pass in &self.passes {
            pass(encoder, buffers);
        }
    }

    /// The bytes of the changes and of the births that a recording needs.
    pub fn recorded_sizes(&self) -> [u64; 2] {
        if self.is_recorded { PassArrays::sizes(self.most_particles, self.birth_room) } else { [0; 2] }
    }
}
