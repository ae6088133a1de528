//! What the user can read of the last tick that was taken in, apart from the mirror.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::base::copy_on_write::Shared;
use crate::base::id::ShapeId;
use crate::model::event::{Contact, ShapeInfo};

/// How many ticks' hashes are kept.
pub const KEPT_HASHES: usize = 256;

#[derive(Clone, Default)]
pub struct Readings {
    /// The shapes that are in each sensor. A sensor that is empty has no entry.
    sensor_contents: Shared<BTreeMap<ShapeId, BTreeMap<ShapeId, ShapeInfo>>>,
    /// The streamed contacts, keyed by the slots of their two shapes with the lower first.
    contacts: Shared<BTreeMap<(u32, u32), Vec<Contact>>>,
    /// The latest ticks, each with its hash, oldest first.
    hashes: VecDeque<(u64, u64)>,
    observations: Arc<[f32]>,
}

impl Readings {
    pub fn contents_of(&self, sensor: ShapeId) -> impl Iterator<Item = ShapeInfo> {
        self.sensor_contents.get(&sensor).into_iter().flat_map(|inside| inside.values().copied())
    }

    /// Every sensor that has something in it, once with each such shape.
    pub fn sensor_overlaps(&self) -> impl Iterator<Item = (ShapeId, ShapeInfo)> {
        self.sensor_contents.iter().flat_map(|(&sensor, inside)| inside.values().map(move |&shape| (sensor, shape)))
    }

    pub fn enter_sensor(&mut self, sensor: ShapeId, shape: ShapeInfo) {
        self.sensor_contents.entry(sensor).or_default().insert(shape.id, shape);
    }

    pub fn leave_sensor(&mut self, sensor: ShapeId, shape: ShapeId) {
        let Some(inside) = self.sensor_contents.get_mut(&sensor) else { return };
        inside.remove(&shape);
        if inside.is_empty() {
            self.sensor_contents.remove(&sensor);
        }
    }

    pub fn contacts(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.values().flatten()
    }

    /// Adds a contact, and drops those that its pair of shapes had in other ticks.
    pub fn add_contact(&mut self, contact: Contact) {
        let of_pair = self.contacts.entry((contact.a.id.index(), contact.b.id.index())).or_default();
        of_pair.retain(|earlier| earlier.tick == contact.tick);
        of_pair.push(contact);
    }

    /// Drops the contacts between the shapes in two slots.
    pub fn remove_contacts(&mut self, a: u32, b: u32) {
        self.contacts.remove(&(a.min(b), a.max(b)));
    }

    pub fn hash(&self, tick: u64) -> Option<u64> {
        let &(_, hash) = self.hashes.iter().rfind(|&&(known, _)| known == tick)?;
        Some(hash)
    }

    pub fn push_hash(&mut self, tick: u64, hash: u64) {
        if self.hashes.len() == KEPT_HASHES {
            self.hashes.pop_front();
        }
        self.hashes.push_back((tick, hash));
    }

    pub fn observations(&self) -> &[f32] {
        &self.observations
    }

    pub fn set_observations(&mut self, observations: &[f32]) {
        self.observations = observations.into();
    }
}
