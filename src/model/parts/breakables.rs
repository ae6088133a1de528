//! The fractures of a world, and the bodies that are made of them.
//!
//! The host knows which slots belong to a breakable body, and only the GPU knows which of its pieces still hang
//! together. So the slots are given out together and freed together, once the whole is removed or all have died.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::range_allocator::RangeAllocator;
use crate::base::copy_on_write::{Pages, Shared};
use crate::base::id::{BodyId, GeometryId};
use crate::model::Breakable;
use crate::schema::{self, GeometryWrite, NONE, PoolRecord};
use crate::shape::{Anchor, Fracture};

/// A fracture that has been added to a world.
pub struct FractureRecord {
    pub fracture: Fracture,
    /// The geometry of each piece.
    pub geometries: Vec<GeometryId>,
    /// The centre of mass of all its pieces.
    pub center: Vec3,
    pub least_area: f32,
    pub is_connected: bool,
    records: Vec<PoolRecord>,
    first_record: u32,
}

/// What a breakable body was made with. Snapshots hold this.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct BreakableParts {
    pub settings: Breakable,
    /// The slot of the outline's geometry, by which its fracture is known.
    pub geometry: u32,
    pub density: f32,
    /// The anchor of each piece. It is empty for a dynamic body.
    pub anchors: Vec<Anchor>,
    /// For how many ticks debris lasts.
    pub debris_ticks: u64,
    /// The slot of each piece's body.
    pub pieces: Vec<u32>,
}

pub struct BreakableRecord {
    pub parts: BreakableParts,
    pub fracture: Arc<FractureRecord>,
    /// The slot of each piece's shape, and then that of the outline's.
    pub shapes: Vec<u32>,
    pub first_record: u32,
}

impl BreakableRecord {
    fn record_count(pieces: usize) -> u32 {
        schema::BREAKABLE_HEADER_RECORDS + schema::BREAKABLE_PIECE_RECORDS * pieces as u32 + 1
    }

    /// The origin of a piece's frame in the whole's, or with `None` that of the whole's own.
    pub fn origin_of(&self, piece: Option<u32>) -> Vec3 {
        piece.map_or(Vec3::ZERO, |piece| self.fracture.fracture.pattern.pieces[piece as usize].center)
    }

    /// Its list, as `shaders/geometry/fracture.wgsl` lays that out.
    fn records(&self, whole: u32) -> Vec<PoolRecord> {
        let BreakableParts { settings, density, anchors, pieces, .. } = &self.parts;
        let record = |vector: Vec3, data: u32| PoolRecord { vector, data };
        let material = Vec3::new(settings.strength, settings.bending_strength.unwrap_or(0.0), *density);
        let debris_mass = settings.debris.map_or(0.0, |(mass, _)| mass);
        let is_held = f32::from(!anchors.is_empty());
        let mut records =
            vec![record(material, self.fracture.first_record), record(Vec3::new(debris_mass, is_held, 0.0), whole)];
        for (index, (&body, &shape)) in pieces.iter().zip(&self.shapes).enumerate() {
            let anchor = anchors.get(index).copied().unwrap_or_default();
            records.extend([record(anchor.area * Vec3::X, body), record(anchor.center, shape)]);
        }
        records.push(record(Vec3::ZERO, self.shapes[pieces.len()]));
        records
    }
}

/// What a body slot is to a breakable body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Role {
    /// The slot of the whole.
    pub whole: u32,
    /// Its index among the pieces, or `None` for the whole itself.
    pub piece: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Breakables {
    /// Each fracture, by the slot of its outline's geometry.
    fractures: Shared<BTreeMap<u32, Arc<FractureRecord>>>,
    /// Each breakable body, by the slot of its whole.
    records: Shared<BTreeMap<u32, Arc<BreakableRecord>>>,
    roles: Pages<Option<Role>>,
    piece_count: u32,
    /// How many of each breakable body's slots have died and would have been freed by now.
    due_frees: Shared<BTreeMap<u32, u32>>,
    /// The pieces that have come loose as debris, each after the tick in which it expires.
    debris: Shared<BTreeSet<(u64, BodyId)>>,
    unsent_fractures: BTreeSet<u32>,
    /// The wholes that the next tick uploads.
    unsent: Shared<BTreeSet<u32>>,
}

impl Breakables {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The pieces of all its bodies, dead ones too.
    pub fn piece_count(&self) -> u32 {
        self.piece_count
    }

    pub fn fracture(&self, geometry: u32) -> Option<&Arc<FractureRecord>> {
        self.fractures.get(&geometry)
    }

    pub fn fractures(&self) -> impl Iterator<Item = (u32, &FractureRecord)> {
        self.fractures.iter().map(|(&slot, record)| (slot, &**record))
    }

    pub fn role(&self, slot: u32) -> Option<Role> {
        *self.roles.get(slot as usize)?
    }

    /// The record of the breakable body whose whole has this slot.
    pub fn get(&self, whole: u32) -> Option<&Arc<BreakableRecord>> {
        self.role(whole).filter(|role| role.piece.is_none()).and_then(|_| self.records.get(&whole))
    }

    pub fn of_role(&self, role: Role) -> &BreakableRecord {
        &self.records[&role.whole]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &BreakableRecord)> {
        self.records.iter().map(|(&whole, record)| (whole, &**record))
    }

    /// The slots of the pieces of a whole. Any other body has none.
    pub fn pieces_of(&self, whole: u32) -> &[u32] {
        self.get(whole).map_or(&[], |record| &record.parts.pieces)
    }

    /// The records of the pool that a body of so many pieces takes.
    pub fn records_for(pieces: usize) -> u32 {
        BreakableRecord::record_count(pieces)
    }

    pub fn add_fracture(
        &mut self,
        slot: u32,
        fracture: Fracture,
        geometries: Vec<GeometryId>,
        pool: &mut RangeAllocator,
    ) {
        let pattern = &fracture.pattern;
        let records = pattern.records();
        let record = FractureRecord {
            geometries,
            center: pattern.center(),
            least_area: pattern.least_area(),
            is_connected: pattern.is_connected(),
            first_record: pool.allocate(records.len() as u32),
            records,
            fracture,
        };
        self.fractures.insert(slot, Arc::new(record));
        self.unsent_fractures.insert(slot);
    }

    /// Returns the geometries of its pieces. A geometry that is no fracture has none.
    pub fn remove_fracture(&mut self, slot: u32, pool: &mut RangeAllocator) -> Vec<GeometryId> {
        let Some(record) = self.fractures.get(&slot).cloned() else { return Vec::new() };
        self.fractures.remove(&slot);
        self.unsent_fractures.remove(&slot);
        pool.free(record.first_record, record.records.len() as u32);
        record.geometries.clone()
    }

    /// `shapes` is as [`BreakableRecord`] has it.
    pub fn add(&mut self, whole: u32, parts: BreakableParts, shapes: Vec<u32>, pool: &mut RangeAllocator) {
        self.roles.set(whole as usize, Some(Role { whole, piece: None }), None);
        for (piece, &slot) in (0..).zip(&parts.pieces) {
            self.roles.set(slot as usize, Some(Role { whole, piece: Some(piece) }), None);
        }
        self.piece_count += parts.pieces.len() as u32;
        let first_record = pool.allocate(BreakableRecord::record_count(parts.pieces.len()));
        let fracture = self.fractures[&parts.geometry].clone();
        self.records.insert(whole, Arc::new(BreakableRecord { parts, fracture, shapes, first_record }));
        self.unsent.insert(whole);
    }

    /// Returns the slots of its pieces.
    pub fn remove(&mut self, whole: u32, pool: &mut RangeAllocator) -> Vec<u32> {
        let record = self.records.remove(&whole).expect("the slot holds a whole");
        for &slot in record.parts.pieces.iter().chain([&whole]) {
            self.roles[slot as usize] = None;
        }
        self.piece_count -= record.parts.pieces.len() as u32;
        self.due_frees.remove(&whole);
        self.unsent.remove(&whole);
        pool.free(record.first_record, BreakableRecord::record_count(record.parts.pieces.len()));
        record.parts.pieces.clone()
    }

    /// Notes that one more of a breakable body's slots is due to be freed, and returns whether they all are now.
    pub fn note_due_free(&mut self, whole: u32) -> bool {
        let slots = self.pieces_of(whole).len() as u32 + 1;
        let due = self.due_frees.entry(whole).or_default();
        *due += 1;
        *due >= slots
    }

    pub fn due_frees_of(&self, whole: u32) -> u32 {
        self.due_frees.get(&whole).copied().unwrap_or(0)
    }

    pub fn debris(&self) -> Vec<(u64, BodyId)> {
        self.debris.iter().copied().collect()
    }

    pub fn note_debris(&mut self, expiry: u64, piece: BodyId) {
        self.debris.insert((expiry, piece));
    }

    /// Takes the next piece of debris that has expired by `tick`. Its id may be stale.
    pub fn pop_expired_debris(&mut self, tick: u64) -> Option<BodyId> {
        self.debris.first().filter(|&&(expiry, _)| expiry <= tick)?;
        self.debris.pop_first().map(|(_, piece)| piece)
    }

    /// The wholes that the next tick uploads.
    pub fn unsent(&self) -> &BTreeSet<u32> {
        &self.unsent
    }

    /// Calls `visit` with each run of its records in the pool, and the place of the first.
    pub fn visit_records(&self, mut visit: impl FnMut(u32, &[PoolRecord])) {
        for record in self.fractures.values() {
            visit(record.first_record, &record.records);
        }
        for (whole, record) in self.iter() {
            visit(record.first_record, &record.records(whole));
        }
    }

    pub fn pending_writes(&self) -> Vec<GeometryWrite> {
        let mut writes = Vec::new();
        for slot in &self.unsent_fractures {
            writes.extend(GeometryWrite::all(self.fractures[slot].first_record, &self.fractures[slot].records));
        }
        for &whole in self.unsent.iter() {
            let record = &self.records[&whole];
            writes.extend(GeometryWrite::all(record.first_record, &record.records(whole)));
        }
        writes
    }

    /// The state that a slot of a breakable body has on the GPU when the body is new.
    pub fn new_piece(&self, role: Role) -> schema::Piece {
        let record = self.of_role(role);
        let BreakableParts { settings, anchors, .. } = &record.parts;
        let fracture = &record.fracture;
        let mut flags = schema::PieceFlags::MOUNTED.when(!fracture.fracture.pattern.fills_outline);
        // A test finds the bounds that anchors and bending set, and parts what is not connected.
        let is_tested = !anchors.is_empty() || !fracture.is_connected || settings.bending_strength.is_some();
        if role.piece.is_none() && is_tested {
            flags |= schema::PieceFlags::PENDING | schema::PieceFlags::DAMAGED;
            flags |= schema::PieceFlags::FALLS_APART.when(!fracture.is_connected);
        }
        schema::Piece {
            position: if role.piece.is_some() { record.origin_of(role.piece) } else { fracture.center },
            carrier: role.whole,
            list: record.first_record,
            number: role.piece.unwrap_or(NONE),
            flags,
            safe_force: if is_tested {
                0.0
            } else {
                (settings.strength * fracture.least_area).min(schema::UNBREAKABLE)
            },
            ..schema::Piece::default()
        }
    }

    pub fn mark_sent(&mut self) {
        self.unsent_fractures.clear();
        if !self.unsent.is_empty() {
            self.unsent = Shared::default();
        }
    }

    /// Sets what a snapshot says of one breakable body beyond its parts. A restore writes the whole pool.
    pub fn restore_progress(&mut self, whole: u32, is_sent: bool, due_frees: u32) {
        if is_sent {
            self.unsent.remove(&whole);
        }
        if due_frees > 0 {
            self.due_frees.insert(whole, due_frees);
        }
    }
}
