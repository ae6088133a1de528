//! The lifetimes of bodies, and the deferred freeing of what the GPU ends by itself.
//!
//! The GPU kills bodies and breaks joints on its own, and the host hears of that some ticks later. No id may depend on
//! how much later. So the host treats a dead body or a broken joint like any other until `MAX_TICKS_IN_FLIGHT` ticks
//! have passed, by when it is sure to have heard, and only then frees the slot. Until then the news changes what the
//! user can read, and nothing that is sent to the GPU.

use std::collections::{BTreeSet, VecDeque};

use crate::base::copy_on_write::Shared;
use crate::base::id::BodyId;

/// The most ticks in flight. A frame has at most eight ticks, so this lets the host run four such frames ahead.
pub const MAX_TICKS_IN_FLIGHT: u32 = 32;

/// The ids of things that the GPU has ended, each with the tick in which its slot is freed, earliest first.
#[derive(Clone)]
pub struct DeferredFrees<I>(VecDeque<(u64, I)>);

impl<I> Default for DeferredFrees<I> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<I: Copy> DeferredFrees<I> {
    /// Schedules the freeing of something that the GPU ended in `tick`.
    pub fn push(&mut self, id: I, tick: u64) {
        self.0.push_back((tick + u64::from(MAX_TICKS_IN_FLIGHT), id));
    }

    /// Takes the next id that is due by `tick`. The id is stale if the user has removed the thing in the meantime.
    pub fn pop_due(&mut self, tick: u64) -> Option<I> {
        let (_, id) = self.0.pop_front_if(|&mut (due, _)| due <= tick)?;
        Some(id)
    }

    pub fn to_vec(&self) -> Vec<(u64, I)> {
        self.0.iter().copied().collect()
    }

    pub fn from_slice(entries: &[(u64, I)]) -> Self {
        Self(entries.iter().copied().collect())
    }
}

#[derive(Default, Clone)]
pub struct Lifecycle {
    /// The tick in which each lifetime ends, with the slot of its body.
    expiries: Shared<BTreeSet<(u64, u32)>>,
    deferred_frees: DeferredFrees<BodyId>,
    /// How many bodies are known to be dead, and still have their slots.
    dead_count: usize,
}

impl Lifecycle {
    pub fn has_expiries(&self) -> bool {
        !self.expiries.is_empty()
    }

    pub fn dead_count(&self) -> usize {
        self.dead_count
    }

    pub fn deferred_frees(&self) -> &DeferredFrees<BodyId> {
        &self.deferred_frees
    }

    /// Changes the tick in which a body's lifetime ends.
    pub fn move_expiry(&mut self, slot: u32, from: Option<u64>, to: Option<u64>) {
        if let Some(tick) = from {
            self.expiries.remove(&(tick, slot));
        }
        if let Some(tick) = to {
            self.expiries.insert((tick, slot));
        }
    }

    /// The slot of a body whose lifetime has ended by `tick`. It is given again until its expiry is removed.
    pub fn first_expired(&self, tick: u64) -> Option<u32> {
        let &(expiry, slot) = self.expiries.first()?;
        (expiry <= tick).then_some(slot)
    }

    /// Notes that the GPU killed a body in `tick`.
    pub fn note_killed(&mut self, body: BodyId, tick: u64) {
        self.deferred_frees.push(body, tick);
    }

    /// Notes that one more body is known to be dead.
    pub fn note_dead(&mut self) {
        self.dead_count += 1;
    }

    /// Notes that a dead body has given up its slot.
    pub fn note_dead_freed(&mut self) {
        self.dead_count -= 1;
    }

    /// Takes the next dead body whose slot is to be freed by `tick`.
    pub fn pop_due_free(&mut self, tick: u64) -> Option<BodyId> {
        self.deferred_frees.pop_due(tick)
    }

    pub fn restore_dead(&mut self, deferred_frees: DeferredFrees<BodyId>, dead_count: usize) {
        self.deferred_frees = deferred_frees;
        self.dead_count = dead_count;
    }
}
