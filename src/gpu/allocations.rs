//! A running count of the buffers and textures that have been made.
//!
//! Worlds share a device, but each records a tick's commands on one thread from start to end. Each thread therefore
//! keeps its own count, and the difference between two readings belongs to one tick.

use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Allocations {
    pub count: u64,
    pub bytes: u64,
}

thread_local! {
    static TOTAL: Cell<Allocations> = Cell::default();
}

impl Allocations {
    /// Returns what this thread has allocated so far.
    pub fn now() -> Self {
        TOTAL.get()
    }

    /// Returns what this thread has allocated since this reading was taken.
    pub fn elapsed(self) -> Self {
        let now = Self::now();
        Self { count: now.count - self.count, bytes: now.bytes - self.bytes }
    }

    pub(super) fn note(bytes: u64) {
        let total = Self::now();
        TOTAL.set(Self { count: total.count + 1, bytes: total.bytes + bytes });
    }
}
