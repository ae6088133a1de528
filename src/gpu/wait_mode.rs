//! Waiting for the device, natively and in a browser.

use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;

use super::device::Gpu;
use crate::base::error::{Error, Result};

/// Whether this build runs in a browser, where nothing may block, there are no threads, and errors come too late for
/// an error scope to catch.
pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// How to wait for the device.
#[derive(Clone, Copy, PartialEq)]
pub enum WaitMode {
    /// The calling thread blocks.
    Block,
    /// A thread from a pool blocks, which leaves the calling thread to its executor.
    Yield,
}

fn would_block() -> Error {
    Error::Unsupported {
        cause: "a browser cannot block: use this call's `_async` form, or `record_step` and `poll`".into(),
    }
}

/// Runs a future to its end. The future is one that waits with `WaitMode::Block`. In a browser, having to wait is an
/// error.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    if IN_BROWSER { work.now_or_never().unwrap_or_else(|| Err(would_block())) } else { pollster::block_on(work) }
}

impl WaitMode {
    /// Refuses to block in a browser. A call that changes a world before it waits asks this first.
    pub fn check(self) -> Result<()> {
        if IN_BROWSER && self == Self::Block { Err(would_block()) } else { Ok(()) }
    }

    /// Runs work that blocks, on the thread that this mode chooses.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> T {
        #[cfg(not(target_arch = "wasm32"))]
        if self == Self::Yield {
            return blocking::unblock(work).await;
        }
        work()
    }
}

impl Gpu {
    /// Waits until all the work that has been submitted is done. There is no timeout, since in wgpu 30
    /// one that runs out while another thread polls can trip an assertion.
    pub async fn idle(&self, wait_mode: WaitMode) -> Result<()> {
        if IN_BROWSER {
            let (sender, receiver) = oneshot::channel();
            self.queue.on_submitted_work_done(move || _ = sender.send(()));
            return receiver.await.map_err(|_| Error::DeviceLost);
        }
        let device = self.device.clone();
        wait_mode.run(move || super::device::poll(&device, wgpu::PollType::wait_indefinitely())).await?;
        Ok(())
    }

    /// Sleeps for `time`. A browser cannot sleep, so there this waits for the submitted work instead.
    pub async fn pause(&self, wait_mode: WaitMode, time: Duration) -> Result<()> {
        if IN_BROWSER {
            return self.idle(wait_mode).await;
        }
        wait_mode.run(move || std::thread::sleep(time)).await;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::WaitMode;

    #[test]
    fn waits_that_yield_use_their_threads_again() {
        let wait = |_| pollster::block_on(WaitMode::Yield.run(|| std::thread::current().id()));
        let threads: HashSet<_> = (0..1000).map(wait).collect();
        assert!(threads.len() < 50 && !threads.contains(&std::thread::current().id()), "{} threads", threads.len());
    }
}
