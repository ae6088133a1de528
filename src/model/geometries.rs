//! Shared geometries, and the room that hulls take among the GPU's records.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Model;
use crate::id::Arena;
use crate::layout::{HullWrite, PROXY_RESHAPED};
use crate::shape::records::{self, Core};
use crate::shape::{Form, Level};
use crate::{Error, GeometryId, Result};

pub struct GeometryRecord {
    pub form: Form,
    pub core: Core,
    pub users: u32,
    /// The shapes that use it, if it is a level.
    pub placements: BTreeSet<u32>,
}

pub struct Geometries {
    pub arena: Arena<GeometryId, GeometryRecord>,
    pub room: Room,
    unsent: BTreeSet<u32>,
    /// By level, the records that edits have changed.
    edited: BTreeMap<u32, Vec<usize>>,
    has_sent_shared: bool,
}

/// How many records it has of its own.
fn own_records(form: &Form) -> u32 {
    form.level.as_ref().map_or(0, |level| level.records.len() as u32) + form.hull.as_deref().map_or(0, records::count)
}

impl Geometries {
    pub fn new(world: u16) -> Self {
        let room = Room { end: records::shared().len() as u32, gaps: BTreeMap::new() };
        Self {
            arena: Arena::new(world),
            room,
            unsent: BTreeSet::new(),
            edited: BTreeMap::new(),
            has_sent_shared: false,
        }
    }

    /// How many records the GPU has to have room for.
    pub fn record_count(&self) -> u32 {
        self.room.end
    }

    /// What `record_count` would be with this form added.
    pub fn record_count_with(&self, form: &Form) -> u32 {
        let count = own_records(form);
        self.room.end + if self.room.gap_for(count).is_some() { 0 } else { count }
    }

    pub fn add(&mut self, form: Form) -> GeometryId {
        let count = own_records(&form);
        let first = (count > 0).then(|| self.room.take(count));
        let own = first.map(|first| form.hull.as_deref().map_or(Core { first, size: 0 }, |hull| Core::of(hull, first)));
        let core = own.unwrap_or(Core::shared(form.kind));
        let id = self.arena.insert(GeometryRecord { core, form, users: 0, placements: BTreeSet::new() });
        self.unsent.extend(own.map(|_| id.index()));
        id
    }

    pub fn remove(&mut self, slot: u32) {
        let record = self.arena.remove(slot);
        if let count @ 1.. = own_records(&record.form) {
            self.room.give_back(record.core.first, count);
            self.unsent.remove(&slot);
            self.edited.remove(&slot);
        }
    }

    pub fn unsent_records(&self) -> Vec<HullWrite> {
        let mut writes = Vec::new();
        if !self.has_sent_shared {
            writes.extend(HullWrite::all(0, &records::shared()));
        }
        for GeometryRecord { form, core, .. } in self.unsent.iter().map(|&slot| &self.arena[slot]) {
            form.hull.iter().for_each(|hull| writes.extend(HullWrite::all(core.first, &records::encode(hull))));
            form.level.iter().for_each(|level| writes.extend(HullWrite::all(core.first, &level.records)));
        }
        for (&slot, changed) in self.edited.iter().filter(|(slot, _)| !self.unsent.contains(slot)) {
            let GeometryRecord { form: Form { level: Some(level), .. }, core, .. } = &self.arena[slot] else {
                continue;
            };
            let changed = Vec::from_iter(BTreeSet::from_iter(changed.iter().copied()));
            for run in changed.chunk_by(|a, b| a + 1 == *b) {
                writes.extend(HullWrite::all(core.first + run[0] as u32, &level.records[run[0]..][..run.len()]));
            }
        }
        writes
    }

    pub fn mark_sent(&mut self) {
        self.unsent.clear();
        self.edited.clear();
        self.has_sent_shared = true;
    }
}

impl Model {
    /// `edit` is given the next tick's number, and returns the records that it changed.
    pub fn edit_level(
        &mut self,
        id: GeometryId,
        edit: impl FnOnce(&mut Level, u32) -> Result<Vec<usize>>,
    ) -> Result<()> {
        let slot = self.geometries.arena.slot_of(id)?;
        let record = &mut self.geometries.arena[slot];
        let not_a_level =
            || Error::InvalidLevel { cause: format!("{id} is convex, and only a height field can be edited") };
        let level = record.form.level.as_mut().ok_or_else(not_a_level)?;
        self.geometries.edited.entry(slot).or_default().extend(edit(Arc::make_mut(level), self.next_tick as u32)?);
        record.form = Form::of_level(level.clone());
        for shape in record.placements.clone() {
            *self.changes.shapes.entry(shape).or_default() |= PROXY_RESHAPED;
            self.touch_shape(shape);
        }
        Ok(())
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
