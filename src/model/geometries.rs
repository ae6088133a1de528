//! Shared geometries, and the room that hulls take among the GPU's records.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Model;
use super::room::Room;
use crate::base::arena::{Arena, StoredArena};
use crate::base::error::{Error, Result};
use crate::base::id::GeometryId;
use crate::schema::{GeometryWrite, ProxyFlags};
use crate::shape::records::{self, Core};
use crate::shape::{ConcaveShape, CookedShape, Geometry};
use std::ops::Range;

#[derive(Clone)]
pub struct GeometryRecord {
    pub cooked: CookedShape,
    pub core: Core,
    /// What it was made from, unless it is a level, which can tell that itself.
    convex: Option<Geometry>,
    pub users: u32,
    /// New whenever its form is.
    pub stamp: u64,
    /// The shapes that use it, if it is a level.
    pub placements: BTreeSet<u32>,
}

#[derive(Clone)]
pub struct Geometries {
    pub arena: Arena<GeometryId, GeometryRecord>,
    pub room: Room,
    unsent: BTreeSet<u32>,
    /// By level, the records that edits have changed.
    edited: BTreeMap<u32, Vec<usize>>,
    has_sent_shared: bool,
}

impl GeometryRecord {
    fn new(geometry: &Geometry, cooked: CookedShape, room: &mut Room) -> Self {
        let count = own_records(&cooked);
        let first = (count > 0).then(|| room.take(count));
        let own =
            first.map(|first| cooked.hull.as_deref().map_or(Core { first, size: 0 }, |hull| Core::of(hull, first)));
        let convex = cooked.concave.is_none().then(|| geometry.clone());
        Self {
            core: own.unwrap_or(Core::shared(cooked.kind)),
            convex,
            cooked,
            users: 0,
            stamp: crate::base::id::new_version(),
            placements: BTreeSet::new(),
        }
    }

    pub fn definition(&self) -> Geometry {
        let level = || Geometry::of_concave(self.cooked.concave.clone().expect("it is convex or a level"));
        self.convex.clone().unwrap_or_else(level)
    }
}

/// A geometry as a snapshot has it.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredGeometry {
    geometry: Geometry,
    /// The cells of a height field that the next tick changes.
    reshaped: Vec<[u32; 2]>,
}

/// How many records it has of its own.
fn own_records(cooked: &CookedShape) -> u32 {
    cooked.concave.as_ref().map_or(0, |level| level.records.len() as u32)
        + cooked.hull.as_deref().map_or(0, records::count)
}

fn not_a_level(id: GeometryId) -> Error {
    Error::InvalidLevel { cause: format!("{id} is convex, and only a height field can be edited") }
}

impl Geometries {
    pub fn new(tag: u16) -> Self {
        let room = Room::starting_at(records::shared().len() as u32);
        Self { arena: Arena::new(tag), room, unsent: BTreeSet::new(), edited: BTreeMap::new(), has_sent_shared: false }
    }

    /// How many records the GPU has to have room for.
    pub fn record_count(&self) -> u32 {
        self.room.end()
    }

    /// What `record_count` would be with this form added.
    pub fn record_count_with(&self, cooked: &CookedShape) -> u32 {
        let count = own_records(cooked);
        self.room.end() + if self.room.gap_for(count).is_some() { 0 } else { count }
    }

    pub fn add(&mut self, geometry: &Geometry, cooked: CookedShape) -> GeometryId {
        let has_records = own_records(&cooked) > 0;
        let id = self.arena.insert(GeometryRecord::new(geometry, cooked, &mut self.room));
        self.unsent.extend(has_records.then_some(id.index()));
        id
    }

    pub fn stored(&self, next_tick: u64) -> StoredArena<StoredGeometry> {
        self.arena.stored(|slot, record| {
            let edited = record.cooked.concave.as_ref().filter(|_| self.edited.contains_key(&slot));
            let reshaped = edited.map_or(Vec::new(), |level| level.cells_changed_in(next_tick as u32));
            StoredGeometry { geometry: record.definition(), reshaped }
        })
    }

    pub fn restore(
        &mut self,
        stored: &StoredArena<StoredGeometry>,
        next_tick: u64,
        plane: crate::base::plane::Plane,
    ) -> Result<()> {
        self.has_sent_shared = true;
        self.arena.restore(stored, |StoredGeometry { geometry, reshaped }| {
            let mut cooked = geometry.cook_in(plane)?;
            if let Some(level) = cooked.concave.as_mut().filter(|_| !reshaped.is_empty()) {
                Arc::make_mut(level).mark_changed(reshaped, next_tick as u32)?;
            }
            Ok(GeometryRecord::new(geometry, cooked, &mut self.room))
        })?;
        // A snapshot that is taken before the next tick has to find the reshaped cells again.
        for (slot, _) in stored.iter().filter(|(_, geometry)| !geometry.reshaped.is_empty()) {
            self.edited.entry(slot).or_default();
        }
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        let record = self.arena.remove(slot);
        if let count @ 1.. = own_records(&record.cooked) {
            self.room.give_back(record.core.first, count);
            self.unsent.remove(&slot);
            self.edited.remove(&slot);
        }
    }

    pub fn unsent_records(&self) -> Vec<GeometryWrite> {
        let mut writes = Vec::new();
        if !self.has_sent_shared {
            writes.extend(GeometryWrite::all(0, &records::shared()));
        }
        for GeometryRecord { cooked, core, .. } in self.unsent.iter().map(|&slot| &self.arena[slot]) {
            cooked.hull.iter().for_each(|hull| writes.extend(GeometryWrite::all(core.first, &records::encode(hull))));
            cooked.concave.iter().for_each(|level| writes.extend(GeometryWrite::all(core.first, &level.records)));
        }
        for (&slot, changed) in self.edited.iter().filter(|(slot, _)| !self.unsent.contains(slot)) {
            let GeometryRecord { cooked: CookedShape { concave: Some(level), .. }, core, .. } = &self.arena[slot]
            else {
                continue;
            };
            let changed = Vec::from_iter(BTreeSet::from_iter(changed.iter().copied()));
            for run in changed.chunk_by(|a, b| a + 1 == *b) {
                writes.extend(GeometryWrite::all(core.first + run[0] as u32, &level.records[run[0]..][..run.len()]));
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
    /// The writes that give some spans of the GPU's records what this model has there.
    pub fn geometry_writes_over(&self, spans: &[Range<u32>]) -> Vec<GeometryWrite> {
        if spans.is_empty() {
            return Vec::new();
        }
        let mut sorted = spans.to_vec();
        sorted.sort_unstable_by_key(|span| span.start);
        sorted.dedup_by(|next, last| (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some());
        let mut writes = Vec::new();
        let mut add = |first: u32, records: &[crate::schema::PoolRecord]| {
            let end = first + records.len() as u32;
            for span in
                sorted[sorted.partition_point(|span| span.end <= first)..].iter().take_while(|span| span.start < end)
            {
                let (from, to) = (span.start.max(first), span.end.min(end));
                writes.extend(GeometryWrite::all(from, &records[(from - first) as usize..(to - first) as usize]));
            }
        };
        add(0, &records::shared());
        for (_, GeometryRecord { cooked, core, .. }) in self.geometries.arena.iter() {
            cooked.hull.iter().for_each(|hull| add(core.first, &records::encode(hull)));
            cooked.concave.iter().for_each(|level| add(core.first, &level.records));
        }
        self.filters.placed_lists().for_each(|(first, records)| add(first, &records));
        writes
    }

    #[cfg(feature = "scene")]
    pub fn level(&self, id: GeometryId) -> Result<&ConcaveShape> {
        let slot = self.geometries.arena.slot_of(id)?;
        self.geometries.arena[slot].cooked.concave.as_deref().ok_or_else(|| not_a_level(id))
    }

    /// `edit` is given the next tick's number, and returns the records that it changed.
    pub fn edit_concave(
        &mut self,
        id: GeometryId,
        edit: impl FnOnce(&mut ConcaveShape, u32) -> Result<Vec<usize>>,
    ) -> Result<()> {
        let slot = self.geometries.arena.slot_of(id)?;
        let record = &mut self.geometries.arena[slot];
        let level = record.cooked.concave.as_mut().ok_or_else(|| not_a_level(id))?;
        let changed = edit(Arc::make_mut(level), self.next_tick as u32)?;
        self.geometries.edited.entry(slot).or_default().extend(changed);
        (record.cooked, record.stamp) = (CookedShape::of_concave(level.clone()), crate::base::id::new_version());
        for shape in record.placements.clone() {
            *self.changes.shapes.entry(shape).or_default() |= ProxyFlags::RESHAPED;
            self.touch_shape(shape);
        }
        Ok(())
    }
}
