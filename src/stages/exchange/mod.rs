//! What goes into a tick and comes out of it in bulk: the user's own compute passes, actions, resets and observations.
//!
//! Passes are part of a tick's plan, and are encoded again whenever that is. Gated kernels stand on either side of
//! them, so what they give takes effect exactly once.

mod inputs;

pub use inputs::{Exchange, Given, InterfaceBuffers, Requests};
use wgpu::BufferUsages as Usages;

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Buffer, Kernel, Launch, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Counter, Start, TalusBody, TalusForce, TalusTick, switch};

const OPEN: Kernel = Kernel::new("exchange/open");
const BODIES: Kernel = Kernel::new("exchange/bodies");
const FORCES: Kernel = Kernel::new("exchange/forces");
const SAVE: Kernel = Kernel::new("exchange/save");
const RESET: Kernel = Kernel::new("exchange/reset");
const ACT: Kernel = Kernel::new("exchange/act");
const PRESS: Kernel = Kernel::new("exchange/press");
const OBSERVE: Kernel = Kernel::new("exchange/observe");
const RAYS: Kernel = Kernel::new("exchange/rays").switched(switch::CONCAVE, true);
const COPY: Kernel = Kernel::new("control/migrate");
pub const KERNELS: &[Kernel] = &[OPEN, BODIES, FORCES, SAVE, RESET, ACT, PRESS, OBSERVE, RAYS];

/// What a pass from [`World::before_tick`](crate::World::before_tick) binds. [`WGSL`](crate::WGSL) has the types.
/// Growth replaces the arrays, so make the bind group in the pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TickBuffers<'a> {
    /// The world's.
    pub device: &'a wgpu::Device,
    /// How many elements of the arrays by body are in use, to size a dispatch by.
    pub body_slots: u32,
    /// A uniform `TalusTick`. Keep below its `body_slots`, or its `worlds`.
    pub tick: &'a wgpu::Buffer,
    /// Storage: a `TalusBody` for each [`BodyId::index`](crate::BodyId::index), after the tick's edits.
    pub bodies: &'a wgpu::Buffer,
    /// Storage: a `TalusForce` for each, to add to. One that is not zero wakes its body.
    pub forces: &'a wgpu::Buffer,
    /// Storage: the `f32` observations of the [`Interface`](crate::Interface), likewise after the edits.
    pub observations: &'a wgpu::Buffer,
    /// Storage: its `f32` actions, to write. They start as the host's, or else as NaN, which is no action.
    pub actions: &'a wgpu::Buffer,
    /// Storage: a `u32` for each world. Write one to [reset](crate::World::reset) it.
    pub resets: &'a wgpu::Buffer,
}

pub trait UserPass: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync {}

impl<F: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync> UserPass for F {}

fn copy(recorder: &mut Recorder<'_>, from: &Buffer, to: &Buffer) {
    recorder.run_with(
        COPY,
        Size::Items((to.size() / 16) as u32),
        Launch { index: 0, mode: 1 },
        &[("old_contents", from), ("grown", to)],
    );
}

pub fn needed(Needs { feature_counts, has_actions, observes_rays, .. }: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if feature_counts.has_passes {
        kernels.extend([OPEN, BODIES, FORCES]);
    }
    if feature_counts.has_starts {
        kernels.extend([SAVE, RESET]);
    }
    if feature_counts.is_observed {
        kernels.extend([PRESS, OBSERVE]);
    }
    kernels.extend(has_actions.then_some(ACT));
    kernels.extend(observes_rays.then_some(RAYS));
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Some(exchange @ Exchange { interface_buffers, actions, resets, .. }) = &inputs.exchange else { return };
    let (slots, launch) = (Size::Items(inputs.params.body_slots.max(inputs.params.joint_slots)), Launch::default());
    if exchange.saves_starts {
        recorder.run(SAVE, slots);
    }
    if !exchange.passes.is_empty() {
        record_passes(recorder, inputs, estimate, exchange);
    }
    if let Some(resets) = resets.as_ref().filter(|_| inputs.feature_counts.has_starts) {
        recorder.run_with(RESET, slots, launch, &[("resets", resets)]);
    }
    if let Some(actions) = actions.as_ref().filter(|_| interface_buffers.interface.action_len() > 0) {
        recorder.run_with(
            ACT,
            Size::Items(inputs.params.worlds),
            launch,
            &[("channels", &interface_buffers.channels[0]), ("actions", actions)],
        );
    }
    if exchange.forces.is_some() || !exchange.passes.is_empty() {
        let forces = exchange.forces.as_ref().unwrap_or(recorder.columns.get("public_forces", false));
        recorder.run_with(FORCES, slots, launch, &[("public_forces", forces)]);
    }
}

fn record_passes(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, exchange: &Exchange) {
    let (columns, body_slots, InterfaceBuffers { observations, actions, resets, .. }) =
        (recorder.columns, inputs.params.body_slots, &*exchange.interface_buffers);
    let [tick, bodies, forces] = ["public_tick", "public_bodies", "public_forces"].map(|name| columns.get(name, false));
    let lent = [(&exchange.actions, actions), (&exchange.resets, resets), (&exchange.forces, forces)];
    let lent = lent.map(|(own, shared)| own.as_ref().zip(Some(shared)));
    lent[..2].iter().flatten().for_each(|(own, shared)| copy(recorder, own, shared));
    observe(recorder, inputs, estimate, 0);
    recorder.run(OPEN, Size::Groups(1));
    recorder.run_with(BODIES, Size::Items(body_slots), Launch::default(), &[("origin", &exchange.origin)]);
    let buffers =
        TickBuffers { device: &recorder.gpu.device, body_slots, tick, bodies, forces, observations, actions, resets };
    exchange.passes.iter().for_each(|pass| pass(recorder.encoder(), buffers));
    lent.iter().flatten().for_each(|(own, shared)| copy(recorder, shared, own));
}

pub fn record_observations(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    observe(recorder, inputs, estimate, 1);
}

fn observe(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, mode: u32) {
    let Some(Exchange { interface_buffers, .. }) =
        inputs.exchange.as_ref().filter(|_| inputs.feature_counts.is_observed)
    else {
        return;
    };
    let (launch, buffers) = (
        Launch { index: 0, mode },
        [("channels", &interface_buffers.channels[1]), ("observations", &interface_buffers.observations)],
    );
    let size = Size::Items(
        inputs.params.worlds
            * (interface_buffers.channels[1].size() / size_of::<crate::schema::Channel>() as u64) as u32,
    );
    recorder.run_with(PRESS, estimate.size(recorder, Counter::ManifoldSlots, Table::Manifolds, 1.0), launch, &[]);
    recorder.run_with(OBSERVE, size, launch, &buffers);
    if interface_buffers.interface.has_rays() {
        recorder.run_with(RAYS, size, launch, &buffers);
    }
}
