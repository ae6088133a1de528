//! What the host keeps of a batch of worlds, beyond their contents.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Interface, Model};
use crate::base::arena::Arena;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::Id;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    /// Of the worlds that have their own.
    pub gravities: Arc<BTreeMap<u32, Vec3>>,
    pub interface: Arc<Interface>,
    pub has_starts: bool,
    pub orders: Orders,
}

/// For the next tick.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    pub actions: Vec<f32>,
    pub resets: BTreeSet<u32>,
    pub saves_starts: bool,
}

impl Model {
    pub fn world_of(&self, slot: u32) -> u32 {
        slot % self.config.worlds
    }

    pub fn check_world(&self, world: u32) -> Result<u32> {
        check::within("the world index", world, 0..=self.config.worlds - 1)
    }

    pub fn gravity_in(&self, world: u32) -> Vec3 {
        self.batch.gravities.get(&world).copied().unwrap_or(self.config.gravity)
    }

    /// What has the same place in another world.
    pub fn counterpart<I: Id, T: Clone>(&self, arena: &Arena<I, T>, id: I, world: u32) -> Result<I> {
        let slot = arena.slot_of(id)?;
        let other = slot - self.world_of(slot) + self.check_world(world)?;
        let missing =
            || check::invalid("the world index", world, format!("that of a world with a counterpart of {id}"));
        arena.get(other).map(|_| arena.id_at(other)).ok_or_else(missing)
    }

    pub fn check_actions(&self, actions: &[f32]) -> Result<()> {
        let (worlds, each) = (self.config.worlds as usize, self.batch.interface.action_len());
        if actions.len() != worlds * each {
            return Err(check::invalid(
                "the length of the actions",
                actions.len(),
                format!("{}: {each} for each of {worlds} worlds", worlds * each),
            ));
        }
        actions.iter().try_for_each(|&action| check::coefficient("an action", action).map(drop))
    }

    pub fn restore_batch(&mut self, batch: &Batch) -> Result<()> {
        self.batch = batch.clone();
        batch.interface.check(self.config.worlds)?;
        batch.gravities.keys().chain(&batch.orders.resets).try_for_each(|&world| self.check_world(world).map(drop))?;
        if batch.orders.actions.is_empty() { Ok(()) } else { self.check_actions(&batch.orders.actions) }
    }
}
