//! What is remembered of things that have been removed.
//!
//! The GPU names things by slot, and by the time that its report arrives a slot may have changed hands. So a removal
//! leaves a tombstone, which is kept until every tick that could name the removed thing has been taken in.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::copy_on_write::Shared;
use crate::model::event::{BodyInfo, JointInfo};
use crate::shape::ConcaveShape;

/// The tombstones of one kind of thing. The key is the slot, and the first tick that the thing took no part in.
#[derive(Clone)]
pub struct TombstoneMap<T>(Shared<BTreeMap<(u32, u64), T>>);

impl<T> Default for TombstoneMap<T> {
    fn default() -> Self {
        Self(Shared::default())
    }
}

impl<T: Clone> TombstoneMap<T> {
    /// Remembers something that is removed just before `next_tick`. If its slot has already been emptied since the
    /// last tick, the earlier tombstone stays, because no tick has seen the later occupant.
    pub fn insert(&mut self, slot: u32, next_tick: u64, value: T) {
        self.0.entry((slot, next_tick)).or_insert(value);
    }

    /// What held a slot in `tick`, if that has been removed since.
    pub fn find(&self, slot: u32, tick: u64) -> Option<T> {
        // The map is usually empty, and this is called for every event.
        if self.is_empty() {
            return None;
        }
        let (_, value) = self.0.range((slot, tick + 1)..=(slot, u64::MAX)).next()?;
        Some(value.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.0.values().cloned().collect()
    }

    pub(super) fn forget_through(&mut self, tick: u64) {
        let is_needed = |&(_, first_tick_without): &(u32, u64)| first_tick_without > tick;
        // A change copies the map if unread events share it, so it is made only if there is something to forget.
        if !self.0.keys().all(is_needed) {
            self.0.retain(|key, _| is_needed(key));
        }
    }
}

/// The tombstones of shapes are with their labels.
#[derive(Clone, Default)]
pub struct Tombstones {
    pub bodies: TombstoneMap<BodyInfo>,
    pub joints: TombstoneMap<JointInfo>,
    /// The whole that a piece belonged to.
    pub wholes: TombstoneMap<BodyInfo>,
    /// The concave geometry that a shape's slot had, until the shape was removed or its definition was replaced.
    pub concave_shapes: TombstoneMap<Arc<ConcaveShape>>,
}

impl Tombstones {
    pub fn forget_through(&mut self, tick: u64) {
        self.bodies.forget_through(tick);
        self.joints.forget_through(tick);
        self.wholes.forget_through(tick);
        self.concave_shapes.forget_through(tick);
    }
}
