//! The time that the plugin takes on the host.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

/// The time that the plugin's systems have taken, in the main world and in the render world together.
/// `TalusWorld::stats` has the GPU's.
#[derive(Resource, Clone, Debug, Default)]
pub struct HostTime {
    nanoseconds: Arc<AtomicU64>,
}

impl HostTime {
    /// The sum since the app started.
    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }

    /// Counts the time until the timer is dropped.
    pub(crate) fn start(&self) -> Timer {
        Timer { sum: self.clone(), start: Instant::now() }
    }
}

pub(crate) struct Timer {
    sum: HostTime,
    start: Instant,
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.sum.nanoseconds.fetch_add(self.start.elapsed().as_nanos() as u64, Ordering::Relaxed);
    }
}
