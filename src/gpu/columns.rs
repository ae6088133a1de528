//! The memory of a world's columns, and its growth. A table is a set of columns that share one capacity.

use std::collections::{BTreeMap, HashMap};

use super::column::{AnyColumn, Column, ColumnSpec, Lifetime, Partner, Storage, TableId};
use super::{Buffer, Gpu, ShaderPath, Store, WaitMode};
use crate::base::error::{Error, Result};

pub struct TableSpec {
    pub id: TableId,
    /// What errors call the table's elements, in the plural.
    pub noun: &'static str,
    /// The largest capacity that the shaders can index, whatever the device.
    pub ceiling: u32,
    pub columns: Vec<ColumnSpec>,
}

struct Table {
    spec: TableSpec,
    capacity: u32,
    /// The largest capacity on this device.
    limit: u32,
    /// The name of the device's limit that decides `limit`.
    limited_by: &'static str,
}

/// A column and the memory that it has now.
struct Allocated {
    spec: ColumnSpec,
    store: Store,
}

/// The stores that growth has replaced. Each still holds its column's contents, until a tick copies those over.
#[derive(Default)]
pub struct OldBuffers(Vec<(AnyColumn, Store)>);

impl OldBuffers {
    pub fn iter(&self) -> impl Iterator<Item = (AnyColumn, &Store)> {
        self.0.iter().map(|(column, store)| (*column, store))
    }

    pub fn append(&mut self, later: Self) {
        for (column, store) in later.0 {
            self.add(column, store);
        }
    }

    /// If a column has grown twice with no copy in between, its contents are still in the first store.
    fn add(&mut self, column: AnyColumn, store: Store) {
        if self.find(column).is_none() {
            self.0.push((column, store));
        }
    }

    fn find(&self, column: AnyColumn) -> Option<&Store> {
        self.iter().find(|&(known, _)| known == column).map(|(_, store)| store)
    }
}

#[derive(Default)]
pub struct Columns {
    tables: BTreeMap<TableId, Table>,
    allocated: HashMap<AnyColumn, Allocated>,
    /// The column that each name or alias binds.
    bindings: HashMap<&'static str, AnyColumn>,
    /// The column whose store each half of a double buffer has in an odd tick.
    odd_partners: HashMap<AnyColumn, AnyColumn>,
    indirect_arguments: Option<AnyColumn>,
    pub old_buffers: OldBuffers,
    /// Rises whenever a store is replaced, which makes cached bind groups stale.
    pub version: u64,
}

impl Columns {
    /// Allocates each table with a capacity of one. It panics if two tables share an id, or two columns a name.
    pub fn new(gpu: &Gpu, specs: impl IntoIterator<Item = TableSpec>) -> Result<Self> {
        let mut columns = Self::default();
        for spec in specs {
            for column in &spec.columns {
                columns.register(column);
            }
            let id = spec.id;
            let (limit, limited_by) = spec.columns.iter().map(|column| limit_of(gpu, column)).min().unwrap_or_default();
            let table = Table { limit: limit.min(spec.ceiling), limited_by, spec, capacity: 0 };
            assert!(columns.tables.insert(id, table).is_none(), "two tables have the id {id:?}");
            columns.grow(gpu, &[(id, 1)])?;
        }
        Ok(columns)
    }

    fn register(&mut self, spec: &ColumnSpec) {
        for &name in [spec.name].iter().chain(spec.aliases) {
            assert!(self.bindings.insert(name, spec.handle()).is_none(), "two columns are named `{name}`");
        }
        if let Some(Partner::DoubleBuffer(written)) = spec.partner {
            self.odd_partners.insert(spec.handle(), written);
            self.odd_partners.insert(written, spec.handle());
        }
        if spec.usage.contains(wgpu::BufferUsages::INDIRECT) && !spec.is_lent {
            assert!(self.indirect_arguments.is_none(), "`{}` is a second column of indirect arguments", spec.name);
            self.indirect_arguments = Some(spec.handle());
        }
    }

    pub fn capacity(&self, table: impl Into<TableId>) -> u32 {
        self.tables[&table.into()].capacity
    }

    /// Returns the largest capacity that the table can have on this device.
    pub fn limit(&self, table: impl Into<TableId>) -> u32 {
        self.tables[&table.into()].limit
    }

    #[cfg(test)]
    pub fn ceiling(&self, table: impl Into<TableId>) -> u32 {
        self.tables[&table.into()].spec.ceiling
    }

    /// Lowers the limit of `table` so that `other` can always hold `each` elements for every element of `table`.
    pub fn bound_by(&mut self, table: impl Into<TableId>, other: impl Into<TableId>, each: u32) {
        let other = &self.tables[&other.into()];
        let bound = (other.limit / each, other.limited_by);
        let table = self.table_mut(table.into());
        let (limit, limited_by) = bound.min((table.limit, table.limited_by));
        table.limit = limit;
        table.limited_by = limited_by;
    }

    fn table_mut(&mut self, table: TableId) -> &mut Table {
        self.tables.get_mut(&table).expect("every table has a column")
    }

    /// Refuses a capacity that is beyond the table's limit.
    pub fn check(&self, table: impl Into<TableId>, needed: u64) -> Result<u32> {
        let Table { spec, limit, limited_by, .. } = &self.tables[&table.into()];
        if needed > u64::from(*limit) {
            return Err(Error::Limit { what: spec.noun, needed, most: (*limit).into(), limit: limited_by });
        }
        Ok(needed as u32)
    }

    /// Grows each of these tables to the given capacity, if it is smaller. On an error all of them stay as they were.
    pub fn grow(&mut self, gpu: &Gpu, capacities: &[(impl Into<TableId> + Copy, u32)]) -> Result<()> {
        let mut larger = Vec::new();
        for &(table, capacity) in capacities {
            if self.check(table, capacity.into())? > self.capacity(table) {
                for &spec in &self.tables[&table.into()].spec.columns {
                    larger.push(Allocated { spec, store: allocate(gpu, &spec, capacity)? });
                }
            }
        }
        for &(table, capacity) in capacities {
            if capacity > self.capacity(table) {
                self.table_mut(table.into()).capacity = capacity;
                self.version += 1;
            }
        }
        for column in larger {
            if let Some(old) = self.allocated.insert(column.spec.handle(), column)
                && old.spec.lifetime != Lifetime::Scratch
            {
                self.old_buffers.add(old.spec.handle(), old.store);
            }
        }
        Ok(())
    }

    /// Returns the column that a shader reaches under this name or alias.
    pub fn named(&self, binding: &str) -> Option<AnyColumn> {
        self.bindings.get(binding).copied()
    }

    /// Panics if a resource that a dispatch binds under this name would hide a column by accident.
    pub fn assert_no_clash(&self, binding: &str) {
        assert!(
            self.named(binding).is_none_or(|column| self.allocated(column).spec.is_replaceable),
            "the binding `{binding}` has the name of a column: rename it, or declare the column `replaceable`"
        );
    }

    fn allocated(&self, column: AnyColumn) -> &Allocated {
        self.allocated.get(&column).unwrap_or_else(|| panic!("`{}` is not in the list of columns", column.name()))
    }

    /// Returns a column's store in an odd or an even tick. Only the halves of a double buffer differ between the two.
    pub fn store(&self, column: impl Into<AnyColumn>, is_odd: bool) -> &Store {
        let column = column.into();
        match self.odd_partners.get(&column) {
            Some(&partner) if is_odd => &self.allocated(partner).store,
            _ => &self.allocated(column).store,
        }
    }

    /// Returns the store of a column that is declared with [`Storage::Buffer`].
    pub fn buffer(&self, column: impl Into<AnyColumn>, is_odd: bool) -> &Buffer {
        let column = column.into();
        let Store::Buffer(buffer) = self.store(column, is_odd) else { panic!("`{}` is a texture", column.name()) };
        buffer
    }

    /// Returns a column's buffer for the application to bind. A buffer that was never handed out is destroyed like any
    /// other, so a world without passes leaves none of these to a browser's collector.
    pub fn lend(&self, column: impl Into<AnyColumn>) -> &wgpu::Buffer {
        let column = column.into();
        debug_assert!(self.allocated(column).spec.is_lent, "`{}` is not declared `lent`", column.name());
        self.buffer(column, false).lend()
    }

    /// Returns the buffer that indirect dispatches take their sizes from.
    pub fn indirect_arguments(&self) -> &Buffer {
        self.buffer(self.indirect_arguments.expect("one column has the usage `INDIRECT`"), false)
    }

    /// Returns the store that holds a column's contents between ticks. After growth that is still the old one.
    pub fn contents(&self, column: impl Into<AnyColumn>) -> &Store {
        let column = column.into();
        self.old_buffers.find(column).unwrap_or_else(|| self.store(column, false))
    }

    /// Returns how many elements [`contents`](Self::contents) has room for.
    pub fn contents_len(&self, column: impl Into<AnyColumn>) -> u32 {
        let column = column.into();
        (self.contents(column).bytes() / column.stride()) as u32
    }

    /// Reads the first `count` elements, as the submitted work leaves them. Those beyond the capacity are zero.
    pub async fn read<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        column: Column<T>,
        is_odd: bool,
        count: u32,
        wait_mode: WaitMode,
    ) -> Result<Vec<T>> {
        let mut elements = self.store(column, is_odd).read(gpu, count as usize, wait_mode).await?;
        elements.resize(count as usize, T::zeroed());
        Ok(elements)
    }

    /// Overwrites the first elements of a column, which must have room for them.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, column: Column<T>, is_odd: bool, elements: &[T]) -> Result<()> {
        self.store(column, is_odd).write(gpu, elements)
    }

    fn specs(&self) -> impl Iterator<Item = &ColumnSpec> {
        self.tables.values().flat_map(|table| &table.spec.columns)
    }

    /// Lists the columns that hold the state between two ticks.
    pub fn persistent(&self) -> impl Iterator<Item = AnyColumn> {
        self.specs().filter(|spec| spec.lifetime.is_persistent()).map(ColumnSpec::handle)
    }

    /// Lists the columns that a rollback and a skipped tick have to clear.
    pub fn cleared(&self) -> impl Iterator<Item = AnyColumn> {
        self.specs().filter(|spec| spec.is_cleared).map(ColumnSpec::handle)
    }

    /// Returns the other texture of a ping-pong pair.
    pub fn spare_of(&self, column: AnyColumn) -> Option<AnyColumn> {
        match self.allocated(column).spec.partner {
            Some(Partner::PingPong(spare)) => Some(spare),
            _ => None,
        }
    }

    /// Returns the memory that the columns hold, apart from old buffers.
    pub fn bytes(&self) -> u64 {
        self.allocated.values().map(|column| column.store.held_bytes()).sum()
    }
}

/// Whether an array with this storage is a texture on a device.
pub fn is_texture_on(gpu: &Gpu, storage: Storage) -> bool {
    match storage {
        Storage::Buffer => false,
        Storage::Texture | Storage::WideTexture => true,
        Storage::TextureOnSoftware | Storage::Coalesced => gpu.tuning.shader_path == ShaderPath::Software,
    }
}

/// Returns the largest capacity at which a column fits the device, and the name of the limit that says so.
fn limit_of(gpu: &Gpu, spec: &ColumnSpec) -> (u32, &'static str) {
    let (max_bytes, limited_by) =
        if is_texture_on(gpu, spec.storage) { gpu.texture_limit() } else { gpu.binding_limit() };
    // A column's size need not be proportional to the capacity, so this is a binary search, from the highest bit down.
    let mut limit = 0_u32;
    for bit in (0..31).rev() {
        let candidate = limit | (1 << bit);
        if spec.bytes(candidate) <= max_bytes {
            limit = candidate;
        }
    }
    (limit, limited_by)
}

fn allocate(gpu: &Gpu, spec: &ColumnSpec, capacity: u32) -> Result<Store> {
    let bytes = spec.bytes(capacity);
    if is_texture_on(gpu, spec.storage) {
        gpu.texture_buffer(spec.name, bytes).map(Store::Texture)
    } else {
        gpu.buffer(spec.name, bytes, spec.usage).map(Store::Buffer)
    }
}
