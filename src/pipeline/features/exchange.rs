//! The application's compute passes for the next tick, and the buffers of a batch's actions and observations.

use std::sync::Arc;

use crate::base::error::Result;
use crate::gpu::Gpu;
use crate::model::{Interface, Model};
use crate::schema::Viewpoint;
use crate::stages::exchange::{Exchange, InterfaceBuffers, PassOutputs, Requests, UserPass};

#[derive(Default)]
pub struct ExchangeState {
    requests: Requests,
    /// The buffers that were last used. They are kept for as long as the interface stays the same, since the
    /// application may have bound them.
    interface_buffers: Option<Arc<InterfaceBuffers>>,
}

impl ExchangeState {
    pub fn has_passes(&self) -> bool {
        !self.requests.passes.is_empty()
    }

    /// The origin that the next tick's passes count positions from, if it has any. They all share one.
    pub fn pass_origin(&self) -> Option<Viewpoint> {
        self.has_passes().then_some(self.requests.origin)
    }

    /// Adds a pass to the next tick. `origin` must equal [`pass_origin`](Self::pass_origin), if there is one.
    pub fn add_pass(&mut self, origin: Viewpoint, pass: Arc<dyn UserPass>) {
        self.requests.origin = origin;
        self.requests.passes.push(pass);
    }

    /// Gives the next tick what its passes wrote when a recording was made, in place of running them.
    pub fn replay_pass_outputs(&mut self, outputs: PassOutputs) {
        self.requests.replayed = outputs;
    }

    /// The observations of `interface`. They are `None` until a tick has been recorded with it.
    pub fn observation_buffer(&self, interface: &Arc<Interface>) -> Option<&wgpu::Buffer> {
        let buffers = self.interface_buffers.as_ref()?;
        Arc::ptr_eq(&buffers.interface, interface).then_some(&*buffers.observations)
    }

    /// Uploads what the next tick exchanges, or returns `None` if that is nothing.
    pub fn upload(&mut self, gpu: &Gpu, model: &Model) -> Result<Option<Exchange>> {
        let exchange = Exchange::new(gpu, model, &self.requests, self.interface_buffers.as_ref())?;
        if let Some(exchange) = &exchange {
            self.interface_buffers = Some(exchange.interface_buffers.clone());
        }
        Ok(exchange)
    }

    pub(super) fn clear_requests(&mut self) {
        self.requests = Requests::default();
    }
}
