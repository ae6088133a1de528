//! Buffers and sheets that grow. A table is a set of columns with one capacity, each named as the shaders name it.

use std::collections::HashMap;

use wgpu::BufferUsages as Usages;

use super::{Buffer, Gpu, Store};
use crate::base::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    stride: u64,
    /// Elements for a capacity.
    length: fn(u64) -> u64,
    /// Whether its contents have to survive growth.
    is_kept_on_resize: bool,
    /// What a rollback does to it.
    rewind: Rewind,
    /// The column that it trades places with in every other tick.
    twin: Option<&'static str>,
    /// For a relay, the sheet that is written while this one is read.
    spare: Option<&'static str>,
    usage: Usages,
    is_sheet: bool,
    /// Whether the application may bind it.
    is_lent: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Rewind {
    Leave,
    Restore,
    Clear,
}

impl Column {
    /// Its contents matter across ticks.
    pub const fn persistent<T>(name: &'static str) -> Self {
        Self { rewind: Rewind::Restore, ..Self::kept_on_resize::<T>(name) }
    }

    /// It survives growth, but a rollback does not save it: it matters only to a tick that is taken up again
    /// after a stall, or else the host can write it anew.
    pub const fn kept_on_resize<T>(name: &'static str) -> Self {
        Self { is_kept_on_resize: true, ..Self::scratch::<T>(name) }
    }

    /// Kernels count on its being zero where they have not written, so a rollback and a skipped tick clear it.
    pub const fn cleared(self) -> Self {
        Self { rewind: Rewind::Clear, ..self }
    }

    /// It is written before it is read, after the last point at which a tick can stall; or else it is
    /// all zero at those points, as a new buffer is.
    pub const fn scratch<T>(name: &'static str) -> Self {
        let usage = Usages::STORAGE.union(Usages::COPY_SRC).union(Usages::COPY_DST);
        Self {
            name,
            stride: size_of::<T>() as u64,
            length: |capacity| capacity,
            is_kept_on_resize: false,
            rewind: Rewind::Leave,
            twin: None,
            spare: None,
            usage,
            is_sheet: false,
            is_lent: false,
        }
    }

    /// A list that each tick filters into a second, which is the next tick's first.
    pub const fn twins<T>(read: &'static str, written: &'static str) -> [Self; 2] {
        [
            Self { twin: Some(written), ..Self::persistent::<T>(read) },
            Self { twin: Some(read), ..Self::kept_on_resize::<T>(written) },
        ]
    }

    /// Two scratch sheets that go by one name, for what a pass reads and writes anew. A kernel reads the one and
    /// writes the other, until [`Recorder::hand_over`](super::Recorder::hand_over) has them trade places.
    pub const fn relay<T>(name: &'static str, spare: &'static str) -> [Self; 2] {
        [Self { spare: Some(spare), ..Self::scratch::<T>(name).as_sheet() }, Self::scratch::<T>(spare).as_sheet()]
    }

    pub const fn with_length(self, length: fn(u64) -> u64) -> Self {
        Self { length, ..self }
    }

    pub const fn with_usage(self, usage: Usages) -> Self {
        Self { usage: self.usage.union(usage), ..self }
    }

    pub const fn as_sheet(self) -> Self {
        Self { is_sheet: true, ..self }
    }

    pub const fn lent(self) -> Self {
        Self { is_lent: true, ..self }
    }

    fn is_sheet_on(&self, gpu: &Gpu) -> bool {
        self.is_sheet || (gpu.tuning.is_lowered && crate::schema::WIDE_COLUMNS.contains(&self.name))
    }

    /// The largest capacity that a device allows, and the limit that says so.
    fn limit(&self, gpu: &Gpu) -> (u32, &'static str) {
        let (bytes, name) = if self.is_sheet_on(gpu) { gpu.sheet_limit() } else { gpu.binding_limit() };
        let with_bit =
            |limit: u32, bit: u32| if self.bytes(limit | 1 << bit) <= bytes { limit | 1 << bit } else { limit };
        ((0..31).rev().fold(0, with_bit), name)
    }

    fn create(&self, gpu: &Gpu, capacity: u32) -> Result<Store> {
        if self.is_sheet_on(gpu) {
            gpu.sheet(self.name, self.bytes(capacity)).map(Store::Sheet)
        } else if self.is_lent {
            gpu.lent_buffer(self.name, self.bytes(capacity), self.usage).map(Store::Buffer)
        } else {
            gpu.buffer(self.name, self.bytes(capacity), self.usage).map(Store::Buffer)
        }
    }

    /// Whole 16-byte words, which is how contents are carried over.
    fn bytes(&self, capacity: u32) -> u64 {
        ((self.length)(capacity.into()) * self.stride).next_multiple_of(16)
    }
}

pub struct TableSpec {
    /// What it holds, in the plural.
    pub noun: &'static str,
    /// The most that the layouts can index, whatever the device.
    pub ceiling: u32,
    pub columns: Vec<Column>,
}

struct Table {
    spec: TableSpec,
    capacity: u32,
    limit: u32,
    limited_by: &'static str,
}

/// By name, the buffers that hold the contents of columns that have grown, until a tick carries those over.
#[derive(Default)]
pub struct OldBuffers(pub Vec<(&'static str, Store)>);

impl OldBuffers {
    /// Where a column grew twice with nothing carried over between, the contents are still in the first.
    pub fn append(&mut self, later: Self) {
        for (name, buffer) in later.0 {
            if self.0.iter().all(|(known, _)| *known != name) {
                self.0.push((name, buffer));
            }
        }
    }
}

#[derive(Default)]
pub struct Columns {
    tables: Vec<Table>,
    buffers: HashMap<&'static str, (Column, Store)>,
    pub old_buffers: OldBuffers,
    /// Rises whenever a buffer is replaced.
    pub version: u64,
}

impl Columns {
    /// Each table starts with room for one.
    pub fn new(gpu: &Gpu, specs: impl IntoIterator<Item = TableSpec>) -> Result<Self> {
        let mut columns = Self::default();
        for spec in specs {
            let (limit, limited_by) = spec.columns.iter().map(|column| column.limit(gpu)).min().unwrap_or_default();
            columns.tables.push(Table { limit: limit.min(spec.ceiling), limited_by, spec, capacity: 0 });
            columns.grow(gpu, &[(columns.tables.len() - 1, 1)])?;
        }
        Ok(columns)
    }

    pub fn capacity(&self, table: usize) -> u32 {
        self.tables[table].capacity
    }

    pub fn limit(&self, table: usize) -> u32 {
        self.tables[table].limit
    }

    #[cfg(test)]
    pub fn ceiling(&self, table: usize) -> u32 {
        self.tables[table].spec.ceiling
    }

    /// Lowers a table's limit to what another allows, which may need `each` elements for one of its own.
    pub fn bound_by(&mut self, table: usize, other: usize, each: u32) {
        let bound = (self.tables[other].limit / each, self.tables[other].limited_by);
        let table = &mut self.tables[table];
        (table.limit, table.limited_by) = bound.min((table.limit, table.limited_by));
    }

    pub fn check(&self, table: usize, needed: u64) -> Result<u32> {
        let Table { spec, limit, limited_by, .. } = &self.tables[table];
        if needed > u64::from(*limit) {
            return Err(Error::Limit { what: spec.noun, needed, most: (*limit).into(), limit: limited_by });
        }
        Ok(needed as u32)
    }

    /// Gives each of these tables room for its capacity, or leaves them all as they were.
    pub fn grow(&mut self, gpu: &Gpu, capacities: &[(usize, u32)]) -> Result<()> {
        let mut made = Vec::new();
        for &(table, capacity) in capacities {
            if self.check(table, capacity.into())? > self.capacity(table) {
                for &column in &self.tables[table].spec.columns {
                    made.push((column, column.create(gpu, capacity)?));
                }
            }
        }
        for &(table, capacity) in capacities {
            if capacity > self.capacity(table) {
                self.tables[table].capacity = capacity;
                self.version += 1;
            }
        }
        for (column, buffer) in made {
            let old = self.buffers.insert(column.name, (column, buffer)).filter(|_| column.is_kept_on_resize);
            self.old_buffers.append(OldBuffers(old.map(|(_, buffer)| (column.name, buffer)).into_iter().collect()));
        }
        Ok(())
    }

    /// As `store`, for a column that is known to be a buffer.
    pub fn get(&self, name: &str, is_odd: bool) -> &Buffer {
        let Store::Buffer(buffer) = self.store(name, is_odd) else { panic!("{name} is a sheet") };
        buffer
    }

    /// What goes by a name in an odd or an even tick.
    pub fn store(&self, name: &str, is_odd: bool) -> &Store {
        let (column, buffer) = self.buffers.get(name).unwrap_or_else(|| panic!("no column is named {name}"));
        column.twin.filter(|_| is_odd).map_or(buffer, |twin| &self.buffers[twin].1)
    }

    fn names_with(&self, rewind: Rewind) -> impl Iterator<Item = &'static str> {
        let columns = self.tables.iter().flat_map(|table| &table.spec.columns);
        columns.filter(move |column| column.rewind == rewind).map(|column| column.name)
    }

    /// Those that hold the state between two ticks.
    pub fn persistent(&self) -> impl Iterator<Item = &'static str> {
        self.names_with(Rewind::Restore)
    }

    pub fn cleared(&self) -> impl Iterator<Item = &'static str> {
        self.names_with(Rewind::Clear)
    }

    pub fn spare_of(&self, name: &str) -> Option<&'static str> {
        self.buffers.get(name)?.0.spare
    }

    /// The buffer that holds a column's contents between ticks, which after growth is still the old one.
    pub fn contents(&self, name: &str) -> &Store {
        self.old_buffers
            .0
            .iter()
            .find(|(known, _)| *known == name)
            .map_or_else(|| self.store(name, false), |(_, old)| old)
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.values().map(|(_, buffer)| buffer.held_bytes()).sum()
    }
}
