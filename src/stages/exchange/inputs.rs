//! The exchange's part of a tick's plan, and of its report.

use std::sync::Arc;

use glam::Vec3;
use wgpu::BufferUsages as Usages;

use super::UserPass;
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::model::{Interface, MAX_CHANNELS, Model};
use crate::schema::{NONE, TalusForce, Viewpoint};

const SHARED: Usages = Usages::STORAGE.union(Usages::COPY_SRC);

/// What a tick took in, once its passes had run, as a recording has it.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Given {
    /// A slot, its force and its torque.
    forces: Vec<(u32, [Vec3; 2])>,
    actions: Vec<f32>,
    resets: Vec<u32>,
}

impl Given {
    /// From the last three of `Exchange::attachments`.
    pub fn of([forces, actions, resets]: [&[u32]; 3]) -> Self {
        let loads = (0..)
            .zip(bytemuck::cast_slice::<_, TalusForce>(forces))
            .map(|(slot, given)| (slot, [given.force, given.torque]));
        Self {
            forces: loads.filter(|(_, load)| *load != [Vec3::ZERO; 2]).collect(),
            actions: bytemuck::cast_slice(actions).into(),
            resets: (0..).zip(resets).filter(|&(_, &flag)| flag != 0).map(|(world, _)| world).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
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

/// The buffers of an interface.
pub struct InterfaceBuffers {
    pub interface: Arc<Interface>,
    /// Its actions, and its observations.
    pub(super) channels: [Buffer; 2],
    pub observations: Buffer,
    /// What passes write to.
    pub(super) actions: Buffer,
    pub(super) resets: Buffer,
}

/// In whole 16 bytes, which is how they are copied.
fn padded(words: usize) -> usize {
    words.max(1).next_multiple_of(4)
}

impl InterfaceBuffers {
    fn new(gpu: &Gpu, interface: &Arc<Interface>, worlds: u32) -> Result<Self> {
        let [actions, observations] =
            interface.on_gpu(worlds).map(|channels| gpu.upload("channels", &channels, Usages::STORAGE));
        let array = |name, each: usize| gpu.lent_buffer(name, 4 * padded(each * worlds as usize) as u64, SHARED);
        Ok(Self {
            interface: interface.clone(),
            channels: [actions?, observations?],
            observations: array("observations", interface.observation_len())?,
            actions: array("actions", interface.action_len())?,
            resets: array("resets", 1)?,
        })
    }
}

pub struct Exchange {
    pub interface_buffers: Arc<InterfaceBuffers>,
    pub(super) origin: Buffer,
    pub(super) passes: Vec<Arc<dyn UserPass>>,
    pub(super) saves_starts: bool,
    /// The tick's own copies. It has one of the forces only from a recording, or for one.
    pub(super) forces: Option<Buffer>,
    pub(super) actions: Option<Buffer>,
    pub(super) resets: Option<Buffer>,
    worlds: u64,
    is_recorded: bool,
}

impl Exchange {
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        Requests { origin, passes, given }: &Requests,
        old: Option<&Arc<InterfaceBuffers>>,
    ) -> Result<Option<Self>> {
        let (interface, orders, has_passes) = (model.batch().interface(), model.batch().orders(), !passes.is_empty());
        if !has_passes && given.is_empty() && *orders == Default::default() && interface.observation_len() == 0 {
            return Ok(None);
        }
        let (worlds, slots, is_recorded) =
            (model.config().worlds, model.bodies().slot_count(), has_passes && model.is_journaling());
        if interface.has_rays() {
            check::within(
                "the shapes of a world whose rays are observed",
                (model.shapes().slot_count() / worlds) as usize,
                0..=MAX_CHANNELS,
            )?;
        }
        let forces = || {
            let mut forces = vec![TalusForce::default(); slots as usize];
            for &(slot, [force, torque]) in &given.forces {
                forces[check::slot("a force's body", slot, slots)? as usize] =
                    TalusForce { force, torque, ..Default::default() };
            }
            gpu.upload("forces", &forces, SHARED)
        };
        let mut actions = if given.actions.is_empty() { &orders.actions } else { &given.actions }.clone();
        let has_actions = (has_passes && interface.action_len() > 0) || !actions.is_empty();
        actions
            .resize(usize::from(has_actions) * padded(interface.action_len() * worlds as usize), f32::from_bits(NONE));
        let resets = || {
            let mut flags = vec![0_u32; padded(worlds as usize)];
            for &world in if given.is_empty() { Vec::from_iter(&orders.resets) } else { Vec::from_iter(&given.resets) }
            {
                flags[model.check_world(world)? as usize] = 1;
            }
            gpu.upload("resets", &flags, SHARED)
        };
        let has_resets =
            model.batch().has_starts() && (has_passes || !orders.resets.is_empty() || !given.resets.is_empty());
        let interface_buffers =
            old.filter(|interface_buffers| Arc::ptr_eq(&interface_buffers.interface, interface)).cloned();
        Ok(Some(Self {
            interface_buffers: interface_buffers
                .map_or_else(|| InterfaceBuffers::new(gpu, interface, worlds).map(Arc::new), Ok)?,
            origin: gpu.upload("origin", &[*origin], Usages::UNIFORM)?,
            passes: passes.clone(),
            saves_starts: orders.saves_starts,
            forces: (is_recorded || !given.forces.is_empty()).then(forces).transpose()?,
            actions: has_actions.then(|| gpu.upload("actions", &actions, SHARED)).transpose()?,
            resets: has_resets.then(resets).transpose()?,
            worlds: worlds.into(),
            is_recorded,
        }))
    }

    pub fn may_wake(&self) -> bool {
        !self.passes.is_empty() || self.forces.is_some() || self.actions.is_some() || self.resets.is_some()
    }

    pub fn upload_bytes(&self) -> u64 {
        [&self.forces, &self.actions, &self.resets].into_iter().flatten().map(|buffer| buffer.size()).sum()
    }

    /// The observations, and for a recording what the passes gave.
    pub fn attachments(&self) -> [(&Buffer, u64); 4] {
        let InterfaceBuffers { interface, observations, .. } = &*self.interface_buffers;
        let observed = 4 * self.worlds * interface.observation_len() as u64 * u64::from(!interface.stays_on_gpu);
        let given = [&self.forces, &self.actions, &self.resets].map(|own| own.as_ref().filter(|_| self.is_recorded));
        let [forces, actions, resets] = given.map(|own| own.map_or((observations, 0), |own| (own, own.size())));
        [(observations, observed), forces, actions, resets]
    }
}
