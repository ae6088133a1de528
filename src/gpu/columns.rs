//! Buffers that grow. A table is a set of columns with one capacity, each named as the shaders name it.

use std::collections::HashMap;

use wgpu::BufferUsages as Usages;

use super::Gpu;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    stride: u64,
    /// Elements for a capacity.
    length: fn(u64) -> u64,
    /// Whether its contents have to survive growth.
    is_lasting: bool,
    /// The column that it trades places with in every other tick.
    twin: Option<&'static str>,
    usage: Usages,
}

impl Column {
    /// Its contents matter across ticks, or to a tick that is taken up again after a stall.
    pub const fn lasting<T>(name: &'static str) -> Self {
        Self { is_lasting: true, ..Self::scratch::<T>(name) }
    }

    /// It is written before it is read, after the last point at which a tick can stall; or else it is
    /// all zero at those points, as a new buffer is.
    pub const fn scratch<T>(name: &'static str) -> Self {
        let usage = Usages::STORAGE.union(Usages::COPY_SRC);
        Self { name, stride: size_of::<T>() as u64, length: |capacity| capacity, is_lasting: false, twin: None, usage }
    }

    /// A list that each tick filters into a second, which is the next tick's first.
    pub const fn twins<T>(read: &'static str, written: &'static str) -> [Self; 2] {
        [
            Self { twin: Some(written), ..Self::lasting::<T>(read) },
            Self { twin: Some(read), ..Self::lasting::<T>(written) },
        ]
    }

    pub const fn with_length(self, length: fn(u64) -> u64) -> Self {
        Self { length, ..self }
    }

    pub const fn with_usage(self, usage: Usages) -> Self {
        Self { usage: self.usage.union(usage), ..self }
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
}

/// By name, the buffers that hold the contents of columns that have grown, until a tick carries those over.
#[derive(Default)]
pub struct Outgrown(pub Vec<(&'static str, wgpu::Buffer)>);

impl Outgrown {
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
    buffers: HashMap<&'static str, (Column, wgpu::Buffer)>,
    pub outgrown: Outgrown,
    /// Rises whenever a buffer is replaced.
    pub version: u64,
}

impl Columns {
    /// Each table starts with room for one.
    pub fn new(gpu: &Gpu, specs: impl IntoIterator<Item = TableSpec>) -> Result<Self> {
        let mut columns = Self::default();
        for spec in specs {
            let fits = |capacity| spec.columns.iter().all(|column| column.bytes(capacity) <= gpu.binding_limit().0);
            let with_bit = |limit: u32, bit: u32| if fits(limit | 1 << bit) { limit | 1 << bit } else { limit };
            let limit = (0..31).rev().fold(0, with_bit).min(spec.ceiling);
            columns.tables.push(Table { spec, capacity: 0, limit });
            columns.grow(gpu, columns.tables.len() - 1, 1)?;
        }
        Ok(columns)
    }

    pub fn capacity(&self, table: usize) -> u32 {
        self.tables[table].capacity
    }

    pub fn limit(&self, table: usize) -> u32 {
        self.tables[table].limit
    }

    pub fn check(&self, gpu: &Gpu, table: usize, needed: u64) -> Result<u32> {
        let Table { spec, limit, .. } = &self.tables[table];
        if needed > u64::from(*limit) {
            return Err(Error::Limit { what: spec.noun, needed, most: (*limit).into(), limit: gpu.binding_limit().1 });
        }
        Ok(needed as u32)
    }

    /// Gives a table room for `capacity`, or leaves it as it was.
    pub fn grow(&mut self, gpu: &Gpu, table: usize, capacity: u32) -> Result<()> {
        if self.check(gpu, table, capacity.into())? <= self.capacity(table) {
            return Ok(());
        }
        let columns = &self.tables[table].spec.columns;
        let buffers = columns.iter().map(|column| gpu.buffer(column.name, column.bytes(capacity), column.usage));
        for (&column, buffer) in columns.iter().zip(buffers.collect::<Result<Vec<_>>>()?) {
            let old = self.buffers.insert(column.name, (column, buffer)).filter(|_| column.is_lasting);
            self.outgrown.append(Outgrown(old.map(|(_, buffer)| (column.name, buffer)).into_iter().collect()));
        }
        self.tables[table].capacity = capacity;
        self.version += 1;
        Ok(())
    }

    /// The buffer that goes by a name in an odd or an even tick.
    pub fn get(&self, name: &str, is_odd: bool) -> &wgpu::Buffer {
        let (column, buffer) = self.buffers.get(name).unwrap_or_else(|| panic!("no column is named {name}"));
        column.twin.filter(|_| is_odd).map_or(buffer, |twin| &self.buffers[twin].1)
    }

    /// The buffer that holds a column's contents between ticks, which after growth is still the old one.
    pub fn contents(&self, name: &str) -> &wgpu::Buffer {
        self.outgrown.0.iter().find(|(known, _)| *known == name).map_or_else(|| self.get(name, false), |(_, old)| old)
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.values().map(|(_, buffer)| buffer.size()).sum()
    }
}
