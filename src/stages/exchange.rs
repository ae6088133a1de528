//! The user's own compute passes: what they are shown, and what is taken from them.
//!
//! They are part of a tick's plan, and are encoded again whenever that is. Gated kernels stand on either side of
//! them, so what they give takes effect exactly once.

use std::sync::Arc;

use wgpu::BufferUsages as Usages;

use super::{Forecast, Plan};
use crate::Result;
use crate::gpu::{Column, Gpu, Kernel, Recorder, Size};
use crate::layout::{Launch, TalusBody, TalusForce, TalusTick, Viewpoint};
use crate::state::Table;

const OPEN: Kernel = Kernel::new("exchange/open");
const BODIES: Kernel = Kernel::new("exchange/bodies");
const FORCES: Kernel = Kernel::new("exchange/forces");
const COPY: Kernel = Kernel::new("control/migrate");
pub const KERNELS: &[Kernel] = &[OPEN, BODIES, FORCES];

pub const COLUMNS: &[(Table, Column)] = &[
    (Table::Control, Column::scratch::<TalusTick>("public_tick").with_usage(Usages::UNIFORM)),
    (Table::Exchange, Column::scratch::<TalusBody>("public_bodies")),
    (Table::Exchange, Column::scratch::<TalusForce>("public_forces")),
];

/// What a pass from [`World::before_tick`](crate::World::before_tick) binds. [`WGSL`](crate::WGSL) has the types.
/// Growth replaces the arrays, so make the bind group in the pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TickBuffers<'a> {
    /// The world's.
    pub device: &'a wgpu::Device,
    /// How many elements of the arrays are in use, to size a dispatch by.
    pub body_slots: u32,
    /// A uniform `TalusTick`. Keep below its `body_slots`.
    pub tick: &'a wgpu::Buffer,
    /// Storage: a `TalusBody` for each [`BodyId::index`](crate::BodyId::index), after the tick's edits.
    pub bodies: &'a wgpu::Buffer,
    /// Storage: a `TalusForce` for each, to add to. One that is not zero wakes its body.
    pub forces: &'a wgpu::Buffer,
}

pub trait UserPass: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync {}

impl<F: Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync> UserPass for F {}

/// What passes gave in a tick, as a recording has it.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Given {
    /// A slot, its force and its torque.
    forces: Vec<(u32, [glam::Vec3; 2])>,
}

impl Given {
    pub fn of(forces: &[TalusForce]) -> Self {
        let loads = (0..).zip(forces).map(|(slot, given)| (slot, [given.force, given.torque]));
        Self { forces: loads.filter(|(_, load)| *load != [glam::Vec3::ZERO; 2]).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.forces.is_empty()
    }
}

/// What has been asked of the next tick.
#[derive(Clone, Default)]
pub struct Requests {
    pub origin: Viewpoint,
    pub passes: Vec<Arc<dyn UserPass>>,
    /// From a recording, in their place.
    pub given: Given,
}

pub struct Exchange {
    origin: wgpu::Buffer,
    passes: Vec<Arc<dyn UserPass>>,
    /// The tick's own copy of the forces: from a recording, or for one.
    forces: Option<wgpu::Buffer>,
    is_recorded: bool,
}

impl Exchange {
    pub fn new(
        gpu: &Gpu,
        Requests { origin, passes, given }: &Requests,
        slots: u32,
        is_recorded: bool,
    ) -> Result<Option<Self>> {
        if passes.is_empty() && given.is_empty() {
            return Ok(None);
        }
        let own_copy = || {
            let mut forces = vec![TalusForce::default(); slots as usize];
            for &(slot, [force, torque]) in &given.forces {
                forces[crate::model::check_slot("a force's body", slot, slots)? as usize] =
                    TalusForce { force, torque, ..Default::default() };
            }
            gpu.upload("forces", &forces, Usages::STORAGE | Usages::COPY_SRC)
        };
        let forces = (is_recorded || passes.is_empty()).then(own_copy).transpose()?;
        Ok(Some(Self {
            origin: gpu.upload("origin", &[*origin], Usages::UNIFORM)?,
            passes: passes.clone(),
            forces,
            is_recorded,
        }))
    }

    pub fn attachment(&self) -> Option<(&wgpu::Buffer, u64)> {
        self.forces.as_ref().filter(|_| self.is_recorded).map(|forces| (forces, forces.size()))
    }
}

pub fn record(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    let Some(Exchange { origin, passes, forces: own_forces, .. }) = &plan.exchange else { return };
    let (columns, body_slots, launch) = (recorder.columns, plan.params.body_slots, Launch::default());
    let [tick, bodies, forces] = ["public_tick", "public_bodies", "public_forces"].map(|name| columns.get(name, false));
    if !passes.is_empty() {
        recorder.run(OPEN, Size::Groups(1));
        recorder.run_with(BODIES, Size::Items(body_slots), launch, &[("origin", origin)]);
        let buffers = TickBuffers { device: &recorder.gpu.device, body_slots, tick, bodies, forces };
        passes.iter().for_each(|pass| pass(recorder.encoder(), buffers));
        if let Some(copy) = own_forces {
            recorder.run_with(
                COPY,
                Size::Items(2 * body_slots),
                Launch { mode: 1, ..launch },
                &[("outgrown", forces), ("grown", copy)],
            );
        }
    }
    recorder.run_with(
        FORCES,
        Size::Items(body_slots),
        launch,
        &[("public_forces", own_forces.as_ref().unwrap_or(forces))],
    );
}
