//! Shared geometries, and the room that hulls take among the GPU's records.

use std::collections::{BTreeMap, BTreeSet};

use crate::GeometryId;
use crate::id::Arena;
use crate::layout::HullWrite;
use crate::shape::Form;
use crate::shape::records::{self, Core};

pub struct GeometryRecord {
    pub form: Form,
    pub core: Core,
    pub users: u32,
}

pub struct Geometries {
    pub arena: Arena<GeometryId, GeometryRecord>,
    pub room: Room,
    unsent: BTreeSet<u32>,
    has_sent_shared: bool,
}

impl Geometries {
    pub fn new(world: u16) -> Self {
        let room = Room { end: records::shared().len() as u32, gaps: BTreeMap::new() };
        Self { arena: Arena::new(world), room, unsent: BTreeSet::new(), has_sent_shared: false }
    }

    /// How many records the GPU has to have room for.
    pub fn record_count(&self) -> u32 {
        self.room.end
    }

    /// What `record_count` would be with this form added.
    pub fn record_count_with(&self, form: &Form) -> u32 {
        let count = form.hull.as_deref().map_or(0, records::count);
        self.room.end + if self.room.gap_for(count).is_some() { 0 } else { count }
    }

    pub fn add(&mut self, form: Form) -> GeometryId {
        let own = form.hull.as_deref().map(|hull| Core::of(hull, self.room.take(records::count(hull))));
        let id = self.arena.insert(GeometryRecord { core: own.unwrap_or(Core::shared(form.kind)), form, users: 0 });
        self.unsent.extend(own.map(|_| id.index()));
        id
    }

    pub fn remove(&mut self, slot: u32) {
        let record = self.arena.remove(slot);
        if let Some(hull) = &record.form.hull {
            self.room.give_back(record.core.first, records::count(hull));
            self.unsent.remove(&slot);
        }
    }

    pub fn unsent_records(&self) -> Vec<HullWrite> {
        let shared = (!self.has_sent_shared).then(|| (0, records::shared()));
        let own = self.unsent.iter().map(|&slot| &self.arena[slot]);
        let own = own.filter_map(|record| Some((record.core.first, records::encode(record.form.hull.as_ref()?))));
        let slotted = shared.into_iter().chain(own).flat_map(|(first, records)| (first..).zip(records));
        slotted.map(|(slot, record)| HullWrite { record, slot, ..HullWrite::default() }).collect()
    }

    pub fn mark_sent(&mut self) {
        self.unsent.clear();
        self.has_sent_shared = true;
    }
}

/// A first-fit allocator of ranges.
pub struct Room {
    end: u32,
    /// By start, the length of each free range below the end. No two touch.
    gaps: BTreeMap<u32, u32>,
}

impl Room {
    fn gap_for(&self, count: u32) -> Option<(u32, u32)> {
        self.gaps.iter().map(|(&start, &length)| (start, length)).find(|&(_, length)| length >= count)
    }

    pub fn take(&mut self, count: u32) -> u32 {
        let Some((start, length)) = self.gap_for(count) else {
            self.end += count;
            return self.end - count;
        };
        self.gaps.remove(&start);
        self.gaps.extend((length > count).then_some((start + count, length - count)));
        start
    }

    pub fn give_back(&mut self, start: u32, count: u32) {
        let end = start + count + self.gaps.remove(&(start + count)).unwrap_or(0);
        let before = self.gaps.range(..start).next_back().filter(|&(&at, &length)| at + length == start);
        let start = before.map_or(start, |(&at, _)| at);
        if end == self.end {
            self.gaps.remove(&start);
            self.end = start;
        } else {
            self.gaps.insert(start, end - start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_all_come_back() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut room = Room { end: 0, gaps: BTreeMap::new() };
        let mut taken: Vec<(u32, u32)> = Vec::new();
        for _ in 0..2000 {
            if taken.is_empty() || rng.f32() < 0.55 {
                let count = rng.u32(1..40);
                let start = room.take(count);
                assert!(taken.iter().all(|&(at, length)| at + length <= start || start + count <= at));
                taken.push((start, count));
            } else {
                let (start, count) = taken.swap_remove(rng.usize(..taken.len()));
                room.give_back(start, count);
            }
        }
        taken.into_iter().for_each(|(start, count)| room.give_back(start, count));
        assert_eq!((room.end, room.gaps.len()), (0, 0));
    }
}
