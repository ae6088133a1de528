//! The user's own compute passes, and the forces that they write.
//!
//! The passes are part of a tick's inputs, so every attempt at the tick encodes them again, and nothing can predicate
//! them. Predicated kernels fill their buffers before them and read those after them, so what the passes write takes
//! effect exactly once.

use std::sync::Arc;

use wgpu::BufferUsages as Usages;

use super::{InterfaceBuffers, PassOutputs, READABLE_STORAGE, Requests};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Launch, Recorder, Size};
use crate::model::Model;
use crate::schema::{TalusForce, column};
use crate::stages::Needs;
use crate::stages::control::{self, Tail};

const OPEN: Kernel = Kernel::new("exchange/open");
const BODIES: Kernel = Kernel::new("exchange/bodies");
const FORCES: Kernel = Kernel::new("exchange/forces");

/// What a pass from [`World::before_tick`](crate::World::before_tick) binds. [`WGSL`](crate::WGSL) has the types.
/// Growth replaces the arrays, so make the bind group in the pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TickBuffers<'a> {
    /// The device that the world runs on.
    pub device: &'a wgpu::Device,
    /// How many elements of `bodies` and `forces` are in use, to size a dispatch by.
    pub body_slots: u32,
    /// A uniform `TalusTick`. A shader has to keep its index below that struct's `body_slots`, or its `worlds`. Both
    /// are zero when the pass runs for an attempt at the tick that does not take effect.
    pub tick: &'a wgpu::Buffer,
    /// A storage array with a `TalusBody` for each [`BodyId::index`](crate::BodyId::index), after the tick's edits.
    pub bodies: &'a wgpu::Buffer,
    /// A storage array with a `TalusForce` for each body, to add to. A force that is not zero wakes its body.
    pub forces: &'a wgpu::Buffer,
    /// A storage array of the `f32` observations of the [`Interface`](crate::Interface), after the tick's edits.
    pub observations: &'a wgpu::Buffer,
    /// A storage array of the interface's `f32` actions, to write. They start as the host's actions, or else as NaN,
    /// which is no action.
    pub actions: &'a wgpu::Buffer,
    /// A storage array with a `u32` for each world. Write a 1 to [reset](crate::World::reset) that world.
    pub resets: &'a wgpu::Buffer,
}

pub trait UserPass: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync {}

impl<F: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync> UserPass for F {}

pub(super) fn kernels() -> Vec<Kernel> {
    vec![OPEN, BODIES, FORCES]
}

pub(super) fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.has_passes { kernels() } else { Vec::new() }
}

/// One tick's passes.
pub(super) struct PassInputs {
    origin: Buffer,
    passes: Vec<Arc<dyn UserPass>>,
    /// The tick's own copy of the forces. It has one only to read them back for a recording, or to replay them.
    pub forces: Option<Buffer>,
}

impl PassInputs {
    pub fn new(gpu: &Gpu, model: &Model, requests: &Requests, is_recorded: bool) -> Result<Self> {
        let origin = gpu.upload("origin", &[requests.origin], Usages::UNIFORM)?;
        let has_own_forces = is_recorded || !requests.replayed.forces.is_empty();
        let forces = if has_own_forces { Some(upload_forces(gpu, model, &requests.replayed)?) } else { None };
        Ok(Self { origin, passes: requests.passes.clone(), forces })
    }

    pub fn has_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    /// Fills the buffers that the passes read, and encodes the passes.
    pub fn run(&self, recorder: &mut Recorder<'_>, body_slots: u32, interface: &InterfaceBuffers) {
        recorder.run(OPEN, Size::Groups(1));
        recorder.run_with(BODIES, Size::Items(body_slots), Launch::default(), &[("origin", &self.origin)]);
        let columns = recorder.columns;
        let buffers = TickBuffers {
            device: &recorder.gpu.device,
            body_slots,
            tick: columns.lend(column::PUBLIC_TICK),
            bodies: columns.lend(column::PUBLIC_BODIES),
            forces: columns.lend(column::PUBLIC_FORCES),
            observations: &interface.observations,
            actions: &interface.actions,
            resets: &interface.resets,
        };
        for pass in &self.passes {
            pass(recorder.encoder(), buffers);
        }
    }

    /// Copies the forces that the passes wrote into the tick's own buffer, if it has one.
    pub fn copy_forces(&self, recorder: &mut Recorder<'_>) {
        if let Some(own) = &self.forces {
            let written = recorder.columns.buffer(column::PUBLIC_FORCES, false);
            control::copy_buffer(recorder, written, own, Tail::Clear);
        }
    }

    /// Adds the forces to the bodies' loads, which are the forces and torques that act on them in this tick.
    pub fn apply_forces(&self, recorder: &mut Recorder<'_>, slots: Size) {
        if let Some(own) = &self.forces {
            recorder.run_with(FORCES, slots, Launch::default(), &[(column::PUBLIC_FORCES.name(), own)]);
        } else if self.has_passes() {
            recorder.run(FORCES, slots);
        }
    }
}

/// Uploads a force for every body slot: the replayed one, or else zero.
fn upload_forces(gpu: &Gpu, model: &Model, replayed: &PassOutputs) -> Result<Buffer> {
    let slots = model.bodies().slot_count();
    let mut forces = vec![TalusForce::default(); slots as usize];
    for &(slot, [force, torque]) in &replayed.forces {
        let slot = check::slot("a force's body", slot, slots)?;
        forces[slot as usize] = TalusForce { force, torque, ..Default::default() };
    }
    gpu.upload("forces", &forces, READABLE_STORAGE)
}
