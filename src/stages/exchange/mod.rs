//! What goes into a tick and comes out of it in bulk. Two features meet here:
//!
//! - `passes` runs the user's own compute passes, and applies the forces that they write;
//! - `learning` is the interface for reinforcement learning: resets, actions and observations.
//!
//! They share a stage because a pass can act as a policy: it reads the observations, and writes the actions and resets.

mod learning;
mod pass_outputs;
mod passes;

use std::sync::Arc;

pub use learning::InterfaceBuffers;
use learning::{LearningInputs, Observation};
pub use pass_outputs::PassOutputs;
use passes::PassInputs;
pub use passes::{TickBuffers, UserPass};
use wgpu::BufferUsages as Usages;

use super::{Needs, SizeEstimate, TickInputs};
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Recorder, Size};
use crate::model::Model;
use crate::schema::Viewpoint;

/// The usage of the arrays that kernels write and that may be read back.
const READABLE_STORAGE: Usages = Usages::STORAGE.union(Usages::COPY_SRC);

/// What the user has asked of the next tick.
#[derive(Clone, Default)]
pub struct Requests {
    /// The point that the passes count positions from.
    pub origin: Viewpoint,
    pub passes: Vec<Arc<dyn UserPass>>,
    /// What the passes wrote when a recording was made. A replay has this in place of the passes.
    pub replayed: PassOutputs,
}

/// The stage's part of a tick's inputs.
pub struct Exchange {
    pub interface_buffers: Arc<InterfaceBuffers>,
    passes: PassInputs,
    learning: LearningInputs,
    /// Whether what the passes write is read back, for a recording.
    is_recorded: bool,
}

impl Exchange {
    /// Uploads what the model's next tick exchanges, or returns `None` if that is nothing. The `old` buffers are used
    /// again if the interface is still the same.
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        requests: &Requests,
        old: Option<&Arc<InterfaceBuffers>>,
    ) -> Result<Option<Self>> {
        let has_passes = !requests.passes.is_empty();
        if !has_passes && requests.replayed.is_empty() && !learning::is_used(model) {
            return Ok(None);
        }
        learning::check_rays(model)?;
        let interface = model.batch().interface();
        let interface_buffers = match old {
            Some(old) if Arc::ptr_eq(&old.interface, interface) => old.clone(),
            _ => Arc::new(InterfaceBuffers::new(gpu, interface, model.config().worlds)?),
        };
        let is_recorded = has_passes && model.is_journaling();
        Ok(Some(Self {
            interface_buffers,
            passes: PassInputs::new(gpu, model, requests, is_recorded)?,
            learning: LearningInputs::new(gpu, model, requests)?,
            is_recorded,
        }))
    }

    /// Returns the tick's own copies of the forces, the actions and the resets.
    fn own_buffers(&self) -> [Option<&Buffer>; 3] {
        [self.passes.forces.as_ref(), self.learning.actions.as_ref(), self.learning.resets.as_ref()]
    }

    /// Says whether anything that the stage applies could wake a body.
    pub fn may_wake(&self) -> bool {
        self.passes.has_passes() || self.own_buffers().iter().any(Option::is_some)
    }

    pub fn upload_bytes(&self) -> u64 {
        self.own_buffers().into_iter().flatten().map(|buffer| buffer.size()).sum()
    }

    /// Lists what is read back with the report: the observations, and then the forces, actions and resets that a
    /// recording needs. One that is not wanted keeps its place, with a size of zero.
    pub fn attachments(&self) -> [(&Buffer, u64); 4] {
        let observations = &self.interface_buffers.observations;
        let [forces, actions, resets] = self.own_buffers().map(|buffer| match buffer {
            Some(buffer) if self.is_recorded => (buffer, buffer.size()),
            _ => (observations, 0),
        });
        [(observations, self.interface_buffers.readback_bytes()), forces, actions, resets]
    }
}

pub fn kernels() -> Vec<Kernel> {
    [passes::kernels(), learning::kernels()].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    [passes::needed(needs), learning::needed(needs)].concat()
}

/// Records the part that follows the tick's edits.
pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Some(Exchange { interface_buffers, passes, learning, .. }) = &inputs.exchange else { return };
    let slots = Size::Items(inputs.params.body_slots.max(inputs.params.joint_slots));
    learning.save_starts(recorder, slots);
    if passes.has_passes() {
        learning.copy_to_passes(recorder, interface_buffers);
        learning::observe(recorder, inputs, estimate, interface_buffers, Observation::BeforePasses);
        passes.run(recorder, inputs.params.body_slots, interface_buffers);
        learning.copy_from_passes(recorder, interface_buffers);
        passes.copy_forces(recorder);
    }
    learning.reset_worlds(recorder, inputs, slots);
    learning.apply_actions(recorder, inputs, interface_buffers);
    passes.apply_forces(recorder, slots);
}

/// Records the part that ends the tick.
pub fn record_observations(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if let Some(exchange) = &inputs.exchange {
        learning::observe(recorder, inputs, estimate, &exchange.interface_buffers, Observation::EndOfTick);
    }
}
