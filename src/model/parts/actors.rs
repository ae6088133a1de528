//! The bodies and joints that the GPU steers for a game: projectiles, walkers, and anti-roll bars.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::copy_on_write::Shared;
use crate::base::id::JointId;
use crate::schema::{Walker, WalkerFlags};

/// An anti-roll bar between the joints of an axle's two wheels. It ends with either of them.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct AntiRollBar {
    pub left: JointId,
    pub right: JointId,
    pub stiffness: f32,
}

#[derive(Clone, Default)]
pub struct Actors {
    /// The slots of the bodies that end at their first hit.
    projectiles: Shared<BTreeSet<u32>>,
    /// The settings and the orders of each walker, by its body's slot.
    walkers: Shared<BTreeMap<u32, Walker>>,
    /// Each bar, by the slot of its left joint. Some may have lost a joint.
    bars: Shared<BTreeMap<u32, AntiRollBar>>,
}

impl Actors {
    pub fn projectiles(&self) -> &BTreeSet<u32> {
        &self.projectiles
    }

    pub fn walkers(&self) -> &BTreeMap<u32, Walker> {
        &self.walkers
    }

    pub fn bars(&self) -> impl Iterator<Item = AntiRollBar> {
        self.bars.values().copied()
    }

    pub fn add_projectile(&mut self, slot: u32) {
        self.projectiles.insert(slot);
    }

    pub fn set_walker(&mut self, slot: u32, walker: Walker) {
        self.walkers.insert(slot, walker);
    }

    pub fn add_bar(&mut self, bar: AntiRollBar) {
        self.bars.insert(bar.left.index(), bar);
    }

    /// A change copies a collection that a checkpoint shares, so each is looked at first.
    pub fn remove_body(&mut self, slot: u32) {
        if self.projectiles.contains(&slot) {
            self.projectiles.remove(&slot);
        }
        if self.walkers.contains_key(&slot) {
            self.walkers.remove(&slot);
        }
    }

    /// Drops the orders that were for one tick.
    pub fn mark_sent(&mut self) {
        if self.walkers.values().any(|walker| !walker.flags.is_empty()) {
            for walker in self.walkers.values_mut() {
                walker.flags = WalkerFlags::empty();
            }
        }
    }
}
