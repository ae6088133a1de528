//! What the host keeps of a batch of worlds, beyond their contents.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::model::Interface;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    /// The gravity of each world that has its own.
    gravities: Arc<BTreeMap<u32, Vec3>>,
    interface: Arc<Interface>,
    /// Whether start states have been saved, or will be by the next tick.
    has_starts: bool,
    orders: Orders,
}

/// What the user has asked of a batch's next tick.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    /// Every world's actions, or nothing if none have been set.
    pub actions: Vec<f32>,
    /// The worlds that go back to their start states.
    pub resets: BTreeSet<u32>,
    pub saves_starts: bool,
}

impl Batch {
    pub fn gravities(&self) -> &Arc<BTreeMap<u32, Vec3>> {
        &self.gravities
    }

    pub fn interface(&self) -> &Arc<Interface> {
        &self.interface
    }

    pub fn has_starts(&self) -> bool {
        self.has_starts
    }

    pub fn orders(&self) -> &Orders {
        &self.orders
    }

    pub fn set_gravity(&mut self, world: u32, gravity: Option<Vec3>) {
        let gravities = Arc::make_mut(&mut self.gravities);
        match gravity {
            Some(gravity) => gravities.insert(world, gravity),
            None => gravities.remove(&world),
        };
    }

    /// Sets the interface, and drops any actions that were set for the old one.
    pub fn set_interface(&mut self, interface: Arc<Interface>) {
        self.interface = interface;
        self.orders.actions = Vec::new();
    }

    pub fn set_actions(&mut self, actions: &[f32], worlds: u32) -> Result<()> {
        self.check_actions(actions, worlds)?;
        self.orders.actions = actions.into();
        Ok(())
    }

    fn check_actions(&self, actions: &[f32], worlds: u32) -> Result<()> {
        let per_world = self.interface.action_len();
        let expected = worlds as usize * per_world;
        if actions.len() != expected {
            let requirement = format!("{expected}: {per_world} for each of {worlds} worlds");
            return Err(check::invalid("the length of the actions", actions.len(), requirement));
        }
        for &action in actions {
            check::coefficient("an action", action)?;
        }
        Ok(())
    }

    pub fn save_starts(&mut self) {
        self.has_starts = true;
        self.orders.saves_starts = true;
    }

    /// Has the next tick reset some of the batch's `world_count` worlds.
    pub fn reset(&mut self, worlds: &[u32], world_count: u32) -> Result<()> {
        if !self.has_starts {
            let requirement = "saved by `save_starts` before a reset";
            return Err(check::invalid("the start", format_args!("not saved"), requirement));
        }
        for &world in worlds {
            check_world(world, world_count)?;
        }
        self.orders.resets.extend(worlds);
        Ok(())
    }

    pub fn mark_sent(&mut self) {
        self.orders = Orders::default();
    }

    /// Checks a batch that has been read from a file.
    pub fn check(&self, worlds: u32) -> Result<()> {
        self.interface.check(worlds)?;
        for &world in self.gravities.keys().chain(&self.orders.resets) {
            check_world(world, worlds)?;
        }
        if !self.orders.actions.is_empty() {
            self.check_actions(&self.orders.actions, worlds)?;
        }
        Ok(())
    }
}

pub fn check_world(world: u32, world_count: u32) -> Result<u32> {
    check::within("the world index", world, 0..=world_count - 1)
}
