//! What the user can read of the last tick that was taken in, apart from the mirror.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::copy_on_write::Shared;
use crate::base::id::ShapeId;
use crate::model::event::{Contact, ShapeInfo};

/// How many ticks' hashes are kept.
pub const KEPT_HASHES: usize = 256;

/// The slot of a body, the slot of a body that it has contacts with, and the key of those contacts.
type IndexEntry = (u32, u32, (u32, u32));

fn key_of(contact: &Contact) -> (u32, u32) {
    (contact.a.id.index(), contact.b.id.index())
}

fn index_entries(contact: &Contact) -> [IndexEntry; 2] {
    let (a, b) = (contact.a.body.id.index(), contact.b.body.id.index());
    [(a, b, key_of(contact)), (b, a, key_of(contact))]
}

#[derive(Clone, Default)]
pub struct Readings {
    /// The shapes that are in each sensor. A sensor that is empty has no entry.
    sensor_contents: Shared<BTreeMap<ShapeId, BTreeMap<ShapeId, ShapeInfo>>>,
    /// The streamed contacts, keyed by the slots of their two shapes with the lower first.
    contacts: Shared<BTreeMap<(u32, u32), Vec<Contact>>>,
    /// An index into `contacts`, with two entries for each of its keys: one under each of the two bodies.
    contacts_by_body: Shared<BTreeSet<IndexEntry>>,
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

    /// The contacts between the body in one slot and those in a range of slots. They may name earlier bodies that had
    /// these slots.
    pub fn contacts_of(&self, body: u32, others: RangeInclusive<u32>) -> impl Iterator<Item = &Contact> {
        let first = (body, *others.start(), (0, 0));
        let last = (body, *others.end(), (u32::MAX, u32::MAX));
        self.contacts_by_body.range(first..=last).filter_map(|(_, _, key)| self.contacts.get(key)).flatten()
    }

    /// Adds a contact, and drops those that its pair of shapes had in other ticks.
    pub fn add_contact(&mut self, contact: Contact) {
        let of_pair = self.contacts.entry(key_of(&contact)).or_default();
        // The bodies differ from the indexed ones only if the pair is new, or a shape's slot has changed hands.
        let indexed = of_pair.last().map(index_entries);
        if indexed != Some(index_entries(&contact)) {
            for entry in indexed.iter().flatten() {
                self.contacts_by_body.remove(entry);
            }
            self.contacts_by_body.extend(index_entries(&contact));
        }
        of_pair.retain(|earlier| earlier.tick == contact.tick);
        of_pair.push(contact);
    }

    /// Drops the contacts between the shapes in two slots.
    pub fn remove_contacts(&mut self, a: u32, b: u32) {
        let removed = self.contacts.remove(&(a.min(b), a.max(b))).unwrap_or_default();
        for entry in removed.last().into_iter().flat_map(index_entries) {
            self.contacts_by_body.remove(&entry);
        }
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
