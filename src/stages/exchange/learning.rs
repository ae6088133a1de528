//! The interface for reinforcement learning: resets and actions go into a tick, and observations come out.

use std::sync::Arc;

use wgpu::BufferUsages as Usages;

use super::{READABLE_STORAGE, Requests};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Launch, Recorder, Size};
use crate::model::{Interface, MAX_CHANNELS, Model};
use crate::schema::tables::Table;
use crate::schema::{Channel, Counter, NONE, switch};
use crate::stages::control::{self, COPY_UNIT_BYTES, Tail};
use crate::stages::{Needs, SizeEstimate, TickInputs};

const SAVE: Kernel = Kernel::new("exchange/save");
const RESET: Kernel = Kernel::new("exchange/reset");
const ACT: Kernel = Kernel::new("exchange/act");
const PRESS: Kernel = Kernel::new("exchange/press");
const OBSERVE: Kernel = Kernel::new("exchange/observe");
const RAYS: Kernel = Kernel::new("exchange/rays").switched(switch::CONCAVE, true);

/// This is a NaN, which `exchange/act` ignores.
const NO_ACTION: f32 = f32::from_bits(NONE);
const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// The two points of a tick at which it can observe. The kernels get this as `launch.mode`.
#[derive(Clone, Copy)]
pub(super) enum Observation {
    BeforePasses = 0,
    EndOfTick = 1,
}

pub(super) fn kernels() -> Vec<Kernel> {
    vec![SAVE, RESET, ACT, PRESS, OBSERVE, RAYS]
}

pub(super) fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    if needs.feature_counts.has_starts {
        kernels.extend([SAVE, RESET]);
    }
    if needs.has_actions {
        kernels.push(ACT);
    }
    if needs.feature_counts.is_observed {
        kernels.extend([PRESS, OBSERVE]);
    }
    if needs.observes_rays {
        kernels.push(RAYS);
    }
    kernels
}

/// Says whether the model's next tick has anything to save, reset, apply or observe.
pub(super) fn is_used(model: &Model) -> bool {
    *model.batch().orders() != Default::default() || model.batch().interface().observation_len() > 0
}

/// Refuses observed rays in worlds with more shapes than one invocation may loop over.
pub(super) fn check_rays(model: &Model) -> Result<()> {
    if model.batch().interface().has_rays() {
        let shapes_per_world = (model.shapes().slot_count() / model.config().worlds) as usize;
        check::within("the shapes of a world whose rays are observed", shapes_per_world, 0..=MAX_CHANNELS)?;
    }
    Ok(())
}

/// Rounds a number of words up to a whole number of `COPY_UNIT_BYTES`, and to at least one such unit.
fn padded(words: usize) -> usize {
    words.max(1).next_multiple_of((COPY_UNIT_BYTES / WORD_BYTES) as usize)
}

/// The buffers that last for as long as an interface does.
pub struct InterfaceBuffers {
    pub interface: Arc<Interface>,
    worlds: u32,
    action_channels: Buffer,
    observation_channels: Buffer,
    pub observations: Buffer,
    /// The actions that the user's passes write.
    pub(super) actions: Buffer,
    /// The reset flags that the user's passes write.
    pub(super) resets: Buffer,
}

impl InterfaceBuffers {
    pub(super) fn new(gpu: &Gpu, interface: &Arc<Interface>, worlds: u32) -> Result<Self> {
        let [action_channels, observation_channels] = interface.on_gpu(worlds);
        let array = |label, words_per_world: usize| {
            let words = padded(words_per_world * worlds as usize);
            gpu.lent_buffer(label, WORD_BYTES * words as u64, READABLE_STORAGE)
        };
        Ok(Self {
            interface: interface.clone(),
            worlds,
            action_channels: gpu.upload("channels", &action_channels, Usages::STORAGE)?,
            observation_channels: gpu.upload("channels", &observation_channels, Usages::STORAGE)?,
            observations: array("observations", interface.observation_len())?,
            actions: array("actions", interface.action_len())?,
            resets: array("resets", 1)?,
        })
    }

    /// Returns how much of `observations` goes back to the host with each report.
    pub(super) fn readback_bytes(&self) -> u64 {
        if self.interface.stays_on_gpu {
            return 0;
        }
        WORD_BYTES * u64::from(self.worlds) * self.interface.observation_len() as u64
    }
}

/// What one tick saves, resets and applies. It has buffers of its own, so that no later tick overwrites them.
pub(super) struct LearningInputs {
    saves_starts: bool,
    pub actions: Option<Buffer>,
    /// A flag for each world.
    pub resets: Option<Buffer>,
}

impl LearningInputs {
    pub fn new(gpu: &Gpu, model: &Model, requests: &Requests) -> Result<Self> {
        Ok(Self {
            saves_starts: model.batch().orders().saves_starts,
            actions: upload_actions(gpu, model, requests)?,
            resets: upload_resets(gpu, model, requests)?,
        })
    }

    /// Keeps the present state as the one that resets go back to, if the user has asked for that.
    pub fn save_starts(&self, recorder: &mut Recorder<'_>, slots: Size) {
        if self.saves_starts {
            recorder.run(SAVE, slots);
        }
    }

    /// Shows the host's actions and resets to the user's passes.
    pub fn copy_to_passes(&self, recorder: &mut Recorder<'_>, buffers: &InterfaceBuffers) {
        if let Some(actions) = &self.actions {
            control::copy_buffer(recorder, actions, &buffers.actions, Tail::Clear);
        }
        if let Some(resets) = &self.resets {
            control::copy_buffer(recorder, resets, &buffers.resets, Tail::Clear);
        }
    }

    /// Takes the actions and resets back, as the passes have left them.
    pub fn copy_from_passes(&self, recorder: &mut Recorder<'_>, buffers: &InterfaceBuffers) {
        if let Some(actions) = &self.actions {
            control::copy_buffer(recorder, &buffers.actions, actions, Tail::Clear);
        }
        if let Some(resets) = &self.resets {
            control::copy_buffer(recorder, &buffers.resets, resets, Tail::Clear);
        }
    }

    pub fn reset_worlds(&self, recorder: &mut Recorder<'_>, inputs: &TickInputs, slots: Size) {
        if let Some(resets) = &self.resets
            && inputs.feature_counts.has_starts
        {
            recorder.run_with(RESET, slots, Launch::default(), &[("resets", resets)]);
        }
    }

    pub fn apply_actions(&self, recorder: &mut Recorder<'_>, inputs: &TickInputs, buffers: &InterfaceBuffers) {
        if let Some(actions) = &self.actions
            && buffers.interface.action_len() > 0
        {
            let bound = [("channels", &buffers.action_channels), ("actions", actions)];
            recorder.run_with(ACT, Size::Items(inputs.params.worlds), Launch::default(), &bound);
        }
    }
}

/// Uploads the replayed actions, or else the host's. If there are none but a pass may write some, all are `NO_ACTION`.
fn upload_actions(gpu: &Gpu, model: &Model, requests: &Requests) -> Result<Option<Buffer>> {
    let actions_per_world = model.batch().interface().action_len();
    let replayed = &requests.replayed.actions;
    let mut actions = if replayed.is_empty() { model.batch().orders().actions.clone() } else { replayed.clone() };
    let passes_may_act = !requests.passes.is_empty() && actions_per_world > 0;
    if actions.is_empty() && !passes_may_act {
        return Ok(None);
    }
    actions.resize(padded(actions_per_world * model.config().worlds as usize), NO_ACTION);
    Ok(Some(gpu.upload("actions", &actions, READABLE_STORAGE)?))
}

/// Uploads a flag for each world, if any world can be reset in this tick.
fn upload_resets(gpu: &Gpu, model: &Model, requests: &Requests) -> Result<Option<Buffer>> {
    let ordered = &model.batch().orders().resets;
    let replayed = &requests.replayed;
    let may_reset = !requests.passes.is_empty() || !ordered.is_empty() || !replayed.resets.is_empty();
    if !model.batch().has_starts() || !may_reset {
        return Ok(None);
    }
    // In a replay, the resets that the passes left replace the host's, since the passes may have changed those.
    let worlds: Vec<u32> =
        if replayed.is_empty() { ordered.iter().copied().collect() } else { replayed.resets.clone() };
    let mut flags = vec![0_u32; padded(model.config().worlds as usize)];
    for world in worlds {
        flags[model.check_world(world)? as usize] = 1;
    }
    Ok(Some(gpu.upload("resets", &flags, READABLE_STORAGE)?))
}

/// Writes every world's observations.
pub(super) fn observe(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    estimate: &SizeEstimate,
    buffers: &InterfaceBuffers,
    observation: Observation,
) {
    if !inputs.feature_counts.is_observed {
        return;
    }
    let launch = Launch { index: 0, mode: observation as u32 };
    let manifold_slots = estimate.list(recorder, Counter::ManifoldSlots, Table::Manifolds, 1.0);
    let channels_per_world = (buffers.observation_channels.size() / size_of::<Channel>() as u64) as u32;
    let channels = Size::Items(inputs.params.worlds * channels_per_world);
    let bound = [("channels", &buffers.observation_channels), ("observations", &buffers.observations)];

    recorder.run_with(PRESS, manifold_slots, launch, &[]);
    recorder.run_with(OBSERVE, channels, launch, &bound);
    if buffers.interface.has_rays() {
        recorder.run_with(RAYS, channels, launch, &bound);
    }
}
