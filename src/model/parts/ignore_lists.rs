//! The pairs of bodies that never collide, because the user says so or because a joint connects them.
//!
//! Each such pair is in the lists of both its bodies. On the GPU a list lies in the geometry pool: one record holds the
//! number of entries, and the entries follow in order.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::range_allocator::RangeAllocator;
use crate::base::copy_on_write::Shared;
use crate::schema::{GeometryWrite, NONE, PoolRecord, ProxyFlags};

/// One body that another ignores. The order of the fields gives the order of a list on the GPU.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct IgnoreEntry {
    /// The slot of the ignored body.
    pub body: u32,
    /// The slot of the joint that the entry is there for, or `NONE` if the user asked for it.
    pub joint: u32,
}

/// A range of records in the geometry pool.
#[derive(Clone, Copy)]
struct PoolRange {
    first: u32,
    count: u32,
}

#[derive(Default, Clone)]
struct IgnoreList {
    entries: BTreeSet<IgnoreEntry>,
    /// Where the list lies in the pool, once it has been placed.
    range: Option<PoolRange>,
}

impl IgnoreList {
    fn records(&self) -> Vec<PoolRecord> {
        // The joint's slot is stored as a float, in which `NONE` becomes -1.
        let record = |data: u32, joint: u32| PoolRecord { vector: Vec3::X * joint as i32 as f32, data };
        let mut records = vec![record(self.entries.len() as u32, NONE)];
        for entry in &self.entries {
            records.push(record(entry.body, entry.joint));
        }
        records
    }

    fn first_record(&self) -> u32 {
        self.range.map_or(0, |range| range.first)
    }
}

#[derive(Default, Clone)]
pub struct IgnoreLists {
    /// The lists, keyed by the slots of their bodies.
    lists: Shared<BTreeMap<u32, IgnoreList>>,
    /// The bodies whose lists have changed since the last tick, each with the flags that its proxies are to get.
    pending: BTreeMap<u32, ProxyFlags>,
}

impl IgnoreLists {
    pub fn contains(&self, body: u32, entry: IgnoreEntry) -> bool {
        self.lists.get(&body).is_some_and(|list| list.entries.contains(&entry))
    }

    /// The reasons for which two bodies ignore each other: the slots of joints, and `NONE` for the user's request.
    pub fn reasons(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        let of_b = IgnoreEntry { body: b, joint: 0 }..=IgnoreEntry { body: b, joint: NONE };
        let entries = self.lists.get(&a).map(|list| list.entries.range(of_b));
        entries.into_iter().flatten().map(|entry| entry.joint)
    }

    /// Whether the user has told two bodies to ignore each other.
    pub fn is_user_pair(&self, a: u32, b: u32) -> bool {
        self.contains(a, IgnoreEntry { body: b, joint: NONE })
    }

    /// Every pair that the user has told to ignore each other, with the lower slot first.
    pub fn user_pairs(&self) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for (&body, list) in self.lists.iter() {
            for entry in &list.entries {
                if body < entry.body && entry.joint == NONE {
                    pairs.push([body, entry.body]);
                }
            }
        }
        pairs
    }

    pub fn entries_of(&self, body: u32) -> Vec<IgnoreEntry> {
        self.lists.get(&body).map_or(Vec::new(), |list| list.entries.iter().copied().collect())
    }

    /// The value of `schema::Shape::ignored` for a body's shapes: the first record of its list, or 0 if it has none.
    pub fn first_record_of(&self, body: u32) -> u32 {
        self.lists.get(&body).map_or(0, IgnoreList::first_record)
    }

    /// Makes two bodies ignore each other, or stop, on account of one joint or of the user. The proxies of body `b`
    /// get `flags_of_b`.
    pub fn set(&mut self, [a, b]: [u32; 2], joint: u32, is_ignored: bool, flags_of_b: ProxyFlags) {
        for (body, other, flags) in [(a, b, ProxyFlags::empty()), (b, a, flags_of_b)] {
            let entries = &mut self.lists.entry(body).or_default().entries;
            let entry = IgnoreEntry { body: other, joint };
            if is_ignored {
                entries.insert(entry);
            } else {
                entries.remove(&entry);
            }
            *self.pending.entry(body).or_default() |= flags;
        }
    }

    /// Gives each list that has changed a new range in the pool, and drops those that have become empty. Calls
    /// `on_placed` with each such list's body and the flags for that body's proxies.
    pub fn place(&mut self, pool: &mut RangeAllocator, mut on_placed: impl FnMut(u32, ProxyFlags)) {
        for (&body, &flags) in &self.pending {
            let Some(list) = self.lists.get_mut(&body) else { continue };
            if let Some(old) = list.range.take() {
                pool.free(old.first, old.count);
            }
            if list.entries.is_empty() {
                self.lists.remove(&body);
            } else {
                let count = list.entries.len() as u32 + 1;
                list.range = Some(PoolRange { first: pool.allocate(count), count });
            }
            on_placed(body, flags);
        }
    }

    /// Calls `visit` with the records of each list that has been placed, and the place of its first record.
    pub fn visit_records(&self, mut visit: impl FnMut(u32, &[PoolRecord])) {
        for list in self.lists.values() {
            if let Some(range) = list.range {
                visit(range.first, &list.records());
            }
        }
    }

    pub fn pending(&self) -> &BTreeMap<u32, ProxyFlags> {
        &self.pending
    }

    /// The writes of the lists that have changed. They must have been placed.
    pub fn pending_writes(&self) -> Vec<GeometryWrite> {
        let mut writes = Vec::new();
        for body in self.pending.keys() {
            if let Some(list) = self.lists.get(body) {
                writes.extend(GeometryWrite::all(list.first_record(), &list.records()));
            }
        }
        writes
    }

    pub fn mark_sent(&mut self) {
        self.pending.clear();
    }

    /// Replaces the pending changes with those of a snapshot.
    pub fn restore_pending(&mut self, pending: BTreeMap<u32, ProxyFlags>) {
        // A pending list has to exist even if it is empty, or `place` would pass over its body.
        for &body in pending.keys() {
            self.lists.entry(body).or_default();
        }
        self.pending = pending;
    }
}
