//! What a column is: a GPU array that grows with its table, and that shaders bind by name.
//!
//! [`ColumnSpec`] describes one, and [`Column`] is the handle that Rust code reaches it by. [`Columns`](super::Columns)
//! owns the memory.

use std::marker::PhantomData;

use wgpu::BufferUsages as Usages;

/// Identifies a table: a set of columns that share one capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId {
    pub table: u32,
    /// The optional columns of each feature have a capacity apart from the rest of their table.
    pub feature: Option<u32>,
}

/// A handle to a column whose elements are of type `T`.
#[derive(Debug)]
pub struct Column<T> {
    name: &'static str,
    table: TableId,
    element: PhantomData<fn() -> T>,
}

/// A handle to a column of any element type, for code that only copies or binds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnyColumn {
    name: &'static str,
    stride: u64,
}

/// How long a column's contents matter.
///
/// The first three are *persistent*: they hold the state between two ticks, so growth keeps them and a rollback
/// restores them. They differ only in what a snapshot does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// A snapshot reads the column, and restoring writes it.
    Saved,
    /// A snapshot leaves the column out, and restoring writes it from other state.
    Rebuilt,
    /// A snapshot leaves the column out, and a restored world starts with it all zero.
    Cached,
    /// Growth keeps the contents, but a rollback does not restore them. Either they matter only to a tick that resumes
    /// after a stall, or the host can write them again.
    KeptOnResize,
    /// Growth discards the contents. The column is written before it is read, after the last point at which a tick can
    /// stall; or else it is all zero at those points, as a new buffer is.
    Scratch,
}

/// What holds a column's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Buffer,
    /// A texture takes none of a kernel's storage bindings, but no kernel can both read and write it.
    Texture,
    /// As `Texture`, for an array that is no column and may need longer rows than others have. The shader defines
    /// `NAME_place`, which gives the coordinates of the texel with an index.
    WideTexture,
    /// A buffer on a GPU, and a texture on a software driver, which reads texels much faster. No two invocations of a
    /// dispatch may write to one element.
    TextureOnSoftware,
    /// As `TextureOnSoftware`, for scratch whose neighbouring elements go to neighbouring invocations. The buffer holds
    /// blocks of [`BLOCK_LENGTH`] elements: first the first 16 bytes of each, then the second, and so on. A warp's load
    /// of a member therefore reads one run of memory. The host cannot read or write such a column.
    Coalesced,
}

/// The elements in a block of a coalesced column, which is the number of invocations in an NVIDIA warp.
pub const BLOCK_LENGTH: u32 = 32;

/// The second column of a pair whose members trade places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    /// The two columns trade places in every odd tick.
    DoubleBuffer(AnyColumn),
    /// Kernels write this spare texture while they read the column, until the recorder swaps the two.
    PingPong(AnyColumn),
}

/// Everything that allocating, binding, growing and rolling back a column depend on.
#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec {
    /// The name that shaders bind the column by.
    pub name: &'static str,
    /// The Rust type of an element, as it is written in the declaration.
    #[cfg_attr(not(test), allow(dead_code, reason = "a test compares it with the shaders' declarations"))]
    pub element: &'static str,
    /// The size of an element in bytes.
    pub stride: u64,
    pub lifetime: Lifetime,
    pub storage: Storage,
    pub aliases: &'static [&'static str],
    pub roles: &'static [&'static str],
    pub(super) length: fn(u64) -> u64,
    pub(super) partner: Option<Partner>,
    pub(super) usage: Usages,
    pub(super) is_cleared: bool,
    pub(super) is_lent: bool,
    pub(super) is_replaceable: bool,
}

impl<T> Column<T> {
    /// Makes the handle for the [`ColumnSpec`] of the same name and element type.
    pub const fn new(name: &'static str, table: TableId) -> Self {
        Self { name, table, element: PhantomData }
    }

    pub const fn name(self) -> &'static str {
        self.name
    }

    pub const fn erased(self) -> AnyColumn {
        AnyColumn { name: self.name, stride: size_of::<T>() as u64 }
    }
}

// A derive would ask for `T: Copy`.
impl<T> Clone for Column<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Column<T> {}

impl<T> From<Column<T>> for AnyColumn {
    fn from(column: Column<T>) -> Self {
        column.erased()
    }
}

/// A column stands for its table wherever a capacity or a limit is asked for.
impl<T> From<Column<T>> for TableId {
    fn from(column: Column<T>) -> Self {
        column.table
    }
}

impl AnyColumn {
    /// Returns the size of an element in bytes.
    pub const fn stride(self) -> u64 {
        self.stride
    }

    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl Lifetime {
    pub const fn is_persistent(self) -> bool {
        matches!(self, Self::Saved | Self::Rebuilt | Self::Cached)
    }
}

impl ColumnSpec {
    pub const fn new<T>(column: Column<T>, element: &'static str, lifetime: Lifetime, storage: Storage) -> Self {
        Self {
            name: column.name,
            element,
            stride: size_of::<T>() as u64,
            lifetime,
            storage,
            aliases: &[],
            roles: &[],
            length: |capacity| capacity,
            partner: None,
            usage: Usages::STORAGE.union(Usages::COPY_SRC).union(Usages::COPY_DST),
            is_cleared: false,
            is_lent: false,
            is_replaceable: false,
        }
    }

    /// Gives the number of elements for a capacity of the table. By default the two are equal.
    pub const fn length(self, length: fn(u64) -> u64) -> Self {
        Self { length, ..self }
    }

    /// Gives further names that always bind this column. Scratch data can borrow a column this way while it is idle.
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Gives the binding names for which a stage chooses a column at each dispatch, such as `woken_pairs`. It may
    /// choose this column or another of the same storage.
    pub const fn roles(self, roles: &'static [&'static str]) -> Self {
        Self { roles, ..self }
    }

    /// Pairs this list with the one that each tick filters it into, which the next tick then reads under this name.
    pub const fn double_buffer<T>(self, written: Column<T>) -> Self {
        Self { partner: Some(Partner::DoubleBuffer(written.erased())), ..self }
    }

    /// Pairs this texture with a spare, so that a kernel can read the old values while it writes the new.
    pub const fn ping_pong<T>(self, spare: Column<T>) -> Self {
        Self { partner: Some(Partner::PingPong(spare.erased())), ..self }
    }

    /// Adds to the usages of the buffer, which always include storage and copies.
    pub const fn usage(self, usage: Usages) -> Self {
        Self { usage: self.usage.union(usage), ..self }
    }

    /// States that kernels count on zeros wherever they have not written, so that a rollback and a skipped tick have to
    /// clear the column.
    pub const fn cleared(self, is_cleared: bool) -> Self {
        Self { is_cleared, ..self }
    }

    /// States that the buffer is offered to the application, by `Columns::lend`.
    pub const fn lent(self, is_lent: bool) -> Self {
        Self { is_lent, ..self }
    }

    /// States that a dispatch may bind another resource under this column's name. For any other column that is a clash.
    pub const fn replaceable(self, is_replaceable: bool) -> Self {
        Self { is_replaceable, ..self }
    }

    pub const fn handle(&self) -> AnyColumn {
        AnyColumn { name: self.name, stride: self.stride }
    }

    /// Lists every name that a shader can know the column by: its own, its aliases and its roles.
    pub fn binding_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied()).chain(self.roles.iter().copied())
    }

    #[cfg(test)]
    pub fn answers_to(&self, binding: &str) -> bool {
        self.binding_names().any(|name| name == binding)
    }

    /// Returns the size for a capacity in whole 16-byte words, which is the unit that growth copies.
    pub(super) fn bytes(&self, capacity: u32) -> u64 {
        let mut length = (self.length)(capacity.into());
        if self.storage == Storage::Coalesced {
            length = length.next_multiple_of(BLOCK_LENGTH.into());
        }
        (length * self.stride).next_multiple_of(16)
    }
}
