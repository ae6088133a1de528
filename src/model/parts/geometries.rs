//! The geometries that shapes share, and where their records lie in the GPU's geometry pool.
//!
//! The pool starts with the records of the built-in shapes. Each hull and each concave shape has a range of its own
//! after those. The lists of ignored bodies are allocated from the same pool.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use super::range_allocator::RangeAllocator;
use crate::base::arena::{Arena, StoredArena};
use crate::base::error::{Error, Result};
use crate::base::id::{GeometryId, new_version};
use crate::base::plane::Plane;
use crate::schema::{GeometryWrite, PoolRecord};
use crate::shape::records::{self, Core};
use crate::shape::{ConcaveShape, CookedShape, Geometry};

#[derive(Clone)]
pub struct GeometryRecord {
    pub cooked: CookedShape,
    /// Where the geometry's records lie in the pool.
    pub core: Core,
    /// The definition that a convex geometry was cooked from. A concave shape can rebuild its own.
    convex: Option<Geometry>,
    /// How many shapes use the geometry.
    users: u32,
    /// Whether the geometry was made for a group that has gone, and so is removed with the last shape that uses it.
    pub is_orphan: bool,
    /// A number that changes whenever the cooked shape does.
    pub version: u64,
    /// The slots of the shapes that use the geometry. They are tracked only for a concave one, which can be edited.
    concave_users: BTreeSet<u32>,
}

impl GeometryRecord {
    fn new(geometry: &Geometry, cooked: CookedShape, pool: &mut RangeAllocator) -> Self {
        let core = match own_record_count(&cooked) {
            0 => Core::shared(cooked.kind),
            count => {
                let first = pool.allocate(count);
                cooked.hull.as_deref().map_or(Core { first, size: 0 }, |hull| Core::of(hull, first))
            }
        };
        let convex = cooked.concave.is_none().then(|| geometry.clone());
        Self {
            cooked,
            core,
            convex,
            users: 0,
            is_orphan: false,
            version: new_version(),
            concave_users: BTreeSet::new(),
        }
    }

    pub fn definition(&self) -> Geometry {
        match &self.convex {
            Some(geometry) => geometry.clone(),
            None => Geometry::of_concave(self.cooked.concave.clone().expect("a geometry is convex or concave")),
        }
    }

    /// The slots of the shapes that use this geometry, if it is concave. A convex one gives none.
    pub fn concave_users(&self) -> impl Iterator<Item = u32> {
        self.concave_users.iter().copied()
    }

    /// Calls `visit` with the geometry's own records, if it has any, and the place of the first in the pool.
    fn visit_records(&self, mut visit: impl FnMut(u32, &[PoolRecord])) {
        if let Some(hull) = &self.cooked.hull {
            visit(self.core.first, &records::encode(hull));
        }
        if let Some(concave) = &self.cooked.concave {
            visit(self.core.first, &concave.records);
        }
    }
}

/// How many records a geometry needs in the pool, beyond those of the built-in shapes.
fn own_record_count(cooked: &CookedShape) -> u32 {
    let concave_records = cooked.concave.as_ref().map_or(0, |concave| concave.records.len() as u32);
    let hull_records = cooked.hull.as_deref().map_or(0, records::count);
    concave_records + hull_records
}

fn not_concave(id: GeometryId) -> Error {
    Error::InvalidLevel { cause: format!("{id} is convex, and only a height field can be edited") }
}

#[derive(Clone)]
pub struct Geometries {
    arena: Arena<GeometryId, GeometryRecord>,
    pool: RangeAllocator,
    /// The slots of the new geometries, all of whose records the next tick uploads.
    unsent: BTreeSet<u32>,
    /// The slot of each edited height field, with the indices of the records that the edits have changed.
    edited: BTreeMap<u32, Vec<usize>>,
    /// Whether the records of the built-in shapes have been uploaded.
    has_sent_built_ins: bool,
}

impl Deref for Geometries {
    type Target = Arena<GeometryId, GeometryRecord>;

    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Geometries {
    pub fn new(tag: u16) -> Self {
        Self {
            arena: Arena::new(tag),
            pool: RangeAllocator::starting_at(records::shared().len() as u32),
            unsent: BTreeSet::new(),
            edited: BTreeMap::new(),
            has_sent_built_ins: false,
        }
    }

    /// The cooked shape of a geometry that is known to exist.
    pub fn cooked(&self, id: GeometryId) -> &CookedShape {
        &self.arena[id.index()].cooked
    }

    #[cfg(feature = "scene")]
    pub fn concave(&self, id: GeometryId) -> Result<&ConcaveShape> {
        let slot = self.arena.slot_of(id)?;
        self.arena[slot].cooked.concave.as_deref().ok_or_else(|| not_concave(id))
    }

    /// How many records the GPU's pool has to have room for.
    pub fn record_count(&self) -> u32 {
        self.pool.end()
    }

    /// How many records a geometry would take.
    pub fn records_for(&self, cooked: &CookedShape) -> u32 {
        own_record_count(cooked)
    }

    /// What `record_count` would be with one more geometry.
    pub fn record_count_with(&self, cooked: &CookedShape) -> u32 {
        let count = own_record_count(cooked);
        if self.pool.best_fit(count).is_some() { self.pool.end() } else { self.pool.end() + count }
    }

    /// The pool's allocator, for the lists of ignored bodies.
    pub fn pool_mut(&mut self) -> &mut RangeAllocator {
        &mut self.pool
    }

    pub fn add(&mut self, geometry: &Geometry, cooked: CookedShape) -> GeometryId {
        let has_records = own_record_count(&cooked) > 0;
        let id = self.arena.insert(GeometryRecord::new(geometry, cooked, &mut self.pool));
        if has_records {
            self.unsent.insert(id.index());
        }
        id
    }

    /// Removes a geometry, unless a shape uses it.
    pub fn remove(&mut self, id: GeometryId) -> Result<()> {
        let slot = self.arena.slot_of(id)?;
        let shapes = self.arena[slot].users;
        if shapes > 0 {
            return Err(Error::GeometryInUse { id: id.to_string(), typed_id: id.into(), shapes });
        }
        let record = self.arena.remove(slot);
        let count = own_record_count(&record.cooked);
        if count > 0 {
            self.pool.free(record.core.first, count);
            self.unsent.remove(&slot);
            self.edited.remove(&slot);
        }
        Ok(())
    }

    /// Has a geometry removed as soon as no shape uses it, which may be now. The id may be stale.
    pub fn orphan(&mut self, id: GeometryId) {
        if let Some(slot) = self.arena.find(id) {
            self.arena[slot].is_orphan = true;
            self.remove_if_unused_orphan(id);
        }
    }

    pub fn remove_if_unused_orphan(&mut self, id: GeometryId) {
        let record = &self.arena[id.index()];
        if record.is_orphan && record.users == 0 {
            self.remove(id).expect("the geometry exists, and no shape uses it");
        }
    }

    /// The geometries that go with the last shapes that use them.
    pub fn orphans(&self) -> Vec<GeometryId> {
        self.arena.iter().filter(|(_, record)| record.is_orphan).map(|(slot, _)| self.arena.id_at(slot)).collect()
    }

    /// Notes that the shape in slot `shape` now uses a geometry.
    pub fn add_user(&mut self, id: GeometryId, shape: u32) {
        let record = &mut self.arena[id.index()];
        record.users += 1;
        if record.cooked.concave.is_some() {
            record.concave_users.insert(shape);
        }
    }

    pub fn remove_user(&mut self, id: GeometryId, shape: u32) {
        let record = &mut self.arena[id.index()];
        record.users -= 1;
        record.concave_users.remove(&shape);
    }

    /// Edits a concave shape in place. `edit` returns the indices of the records that it changed.
    pub fn edit_concave(
        &mut self,
        id: GeometryId,
        edit: impl FnOnce(&mut ConcaveShape) -> Result<Vec<usize>>,
    ) -> Result<()> {
        let slot = self.arena.slot_of(id)?;
        let record = &mut self.arena[slot];
        let concave = record.cooked.concave.as_mut().ok_or_else(|| not_concave(id))?;
        let changed = edit(Arc::make_mut(concave))?;
        self.edited.entry(slot).or_default().extend(changed);
        record.cooked = CookedShape::of_concave(concave.clone());
        record.version = new_version();
        Ok(())
    }

    /// Calls `visit` with each run of geometry records in the pool, and the place of its first record.
    pub fn visit_records(&self, mut visit: impl FnMut(u32, &[PoolRecord])) {
        visit(0, &records::shared());
        for (_, record) in self.arena.iter() {
            record.visit_records(&mut visit);
        }
    }

    /// The writes that bring the GPU's pool up to date.
    pub fn pending_writes(&self) -> Vec<GeometryWrite> {
        let mut writes = Vec::new();
        let mut write = |first: u32, records: &[PoolRecord]| writes.extend(GeometryWrite::all(first, records));
        if !self.has_sent_built_ins {
            write(0, &records::shared());
        }
        for &slot in &self.unsent {
            self.arena[slot].visit_records(&mut write);
        }
        for (slot, changed) in &self.edited {
            let record = &self.arena[*slot];
            let Some(concave) = &record.cooked.concave else { continue };
            if self.unsent.contains(slot) {
                continue;
            }
            let mut changed = changed.clone();
            changed.sort_unstable();
            changed.dedup();
            for run in changed.chunk_by(|index, next| index + 1 == *next) {
                let start = run[0];
                write(record.core.first + start as u32, &concave.records[start..start + run.len()]);
            }
        }
        writes
    }

    pub fn mark_sent(&mut self) {
        self.unsent.clear();
        self.edited.clear();
        self.has_sent_built_ins = true;
    }

    /// The cells of a height field that the next tick changes. A geometry that has not been edited has none.
    pub fn reshaped_cells(&self, slot: u32, next_tick: u64) -> Vec<[u32; 2]> {
        match &self.arena[slot].cooked.concave {
            Some(concave) if self.edited.contains_key(&slot) => concave.cells_changed_in(next_tick as u32),
            _ => Vec::new(),
        }
    }

    /// Fills this part, which must be empty, from a snapshot. `parts_of` gives a stored geometry's definition and its
    /// `reshaped_cells`. Nothing is left to upload, because a restore writes the whole pool.
    pub fn restore<S>(
        &mut self,
        stored: &StoredArena<S>,
        parts_of: impl Fn(&S) -> (&Geometry, &[[u32; 2]]),
        next_tick: u64,
        plane: Plane,
    ) -> Result<()> {
        self.has_sent_built_ins = true;
        self.arena.restore(stored, |stored| {
            let (geometry, reshaped) = parts_of(stored);
            let mut cooked = geometry.cook_in(plane)?;
            if let Some(concave) = &mut cooked.concave
                && !reshaped.is_empty()
            {
                Arc::make_mut(concave).mark_changed(reshaped, next_tick as u32)?;
            }
            Ok(GeometryRecord::new(geometry, cooked, &mut self.pool))
        })?;
        // A snapshot that is taken before the next tick has to find the reshaped cells again.
        for (slot, stored) in stored.iter() {
            let (_, reshaped) = parts_of(stored);
            if !reshaped.is_empty() {
                self.edited.insert(slot, Vec::new());
            }
        }
        Ok(())
    }
}
