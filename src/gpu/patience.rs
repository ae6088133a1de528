//! Waiting for the device, natively and in a browser.

use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;

use super::Gpu;
use crate::{Error, Result};

/// Where nothing may block, there are no threads, and errors come too late for a scope to catch.
pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// How to wait for the device.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// On this thread.
    Block,
    /// On a helper thread, leaving this one to its executor.
    Yield,
}

fn would_block() -> Error {
    Error::Unsupported {
        cause: "a browser cannot block: use this call's `_async` twin, or `record_step` and `poll`".into(),
    }
}

/// Runs what has been given `Patience::Block`.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    if IN_BROWSER { work.now_or_never().unwrap_or_else(|| Err(would_block())) } else { pollster::block_on(work) }
}

impl Patience {
    /// Runs something that blocks.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        if self == Self::Block || IN_BROWSER {
            return Ok(work());
        }
        let (sender, receiver) = oneshot::channel();
        std::thread::spawn(move || drop(sender.send(work())));
        receiver.await.map_err(|_| Error::DeviceLost)
    }
}

impl Gpu {
    /// Waits until all the work that has been submitted is done. There is no timeout, since in wgpu 30
    /// one that runs out while another thread polls can trip an assertion.
    pub async fn idle(&self, patience: Patience) -> Result<()> {
        if IN_BROWSER {
            let (sender, receiver) = oneshot::channel();
            self.queue.on_submitted_work_done(move || _ = sender.send(()));
            return receiver.await.map_err(|_| Error::DeviceLost);
        }
        let device = self.device.clone();
        patience.run(move || super::device::poll(&device, wgpu::PollType::wait_indefinitely()).map(drop)).await?
    }

    /// Lets a moment pass.
    pub async fn pause(&self, patience: Patience, time: Duration) -> Result<()> {
        if IN_BROWSER { self.idle(patience).await } else { patience.run(move || std::thread::sleep(time)).await }
    }
}
