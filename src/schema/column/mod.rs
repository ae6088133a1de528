//! Every column on the GPU, declared once, in a file for its subject.
//!
//! A declaration gives Rust a typed handle, such as [`BODIES`], and gives shaders the name that they bind. Allocation,
//! growth and rollback all follow from it. It looks like this:
//!
//! ```text
//! TRENDS("trends"): Trend { table: Bodies, lifetime: Saved, storage: Buffer, feature: Sleep }
//! ```
//!
//! | key | value |
//! | --- | --- |
//! | `table` | the [`Table`] whose capacity the column has |
//! | `lifetime` | a [`Lifetime`](crate::gpu::Lifetime), which decides what growth, a rollback and a snapshot do |
//! | `storage` | a [`Storage`](crate::gpu::Storage) |
//! | `feature` | optional: the [`Feature`] without which the column takes no room |
//! | `noun` | optional, with a feature: what errors call the elements, if that is not the table's word |
//!
//! Further options follow a semicolon. Each is a method of [`ColumnSpec`], such as `aliases` or `cleared`.

mod actors;
mod bodies;
mod contacts;
mod control;
mod events;
mod exchange;
mod fracture;
mod joints;
mod particles;
mod rest;
mod shapes;
mod solver;
#[cfg(test)]
mod tests;
mod water;
mod zones;

pub use actors::*;
pub use bodies::*;
pub use contacts::*;
pub use control::*;
pub use events::*;
pub use exchange::*;
pub use fracture::*;
pub use joints::*;
pub use particles::*;
pub use rest::*;
pub use shapes::*;
pub use solver::*;
pub use water::*;

use super::tables::{Feature, Table};
use crate::gpu::ColumnSpec;

const SUBJECTS: &[&[Declaration]] = &[
    actors::DECLARED,
    water::DECLARED,
    bodies::DECLARED,
    contacts::DECLARED,
    control::DECLARED,
    events::DECLARED,
    exchange::DECLARED,
    fracture::DECLARED,
    joints::DECLARED,
    particles::DECLARED,
    zones::DECLARED,
    rest::DECLARED,
    shapes::DECLARED,
    solver::DECLARED,
];

/// A column, and what decides its capacity.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub spec: ColumnSpec,
    pub table: Table,
    pub feature: Option<Feature>,
    pub noun: Option<&'static str>,
}

pub fn declarations() -> impl Iterator<Item = &'static Declaration> {
    SUBJECTS.iter().copied().flatten()
}

pub fn specs() -> impl Iterator<Item = &'static ColumnSpec> {
    declarations().map(|declaration| &declaration.spec)
}

/// Defines a handle for each column, and `DECLARED`, which lists them all.
macro_rules! columns {
    ($(
        $(#[$doc:meta])*
        $handle:ident($name:literal): $element:ty {
            table: $table:ident, lifetime: $lifetime:ident, storage: $storage:ident
            $(, feature: $feature:ident $(, noun: $noun:literal)?)?
            $(; $($option:ident: $value:expr),+)?
        }
    )*) => {
        $(
            $(#[$doc])*
            #[allow(dead_code, reason = "only shaders reach some columns")]
            pub const $handle: $crate::gpu::Column<$element> = $crate::gpu::Column::new(
                $name,
                super::Table::$table.id(super::optional!($(super::Feature::$feature)?)),
            );
        )*

        pub(super) const DECLARED: &[super::Declaration] = &[$(super::Declaration {
            spec: $crate::gpu::ColumnSpec::new(
                $handle,
                stringify!($element),
                $crate::gpu::Lifetime::$lifetime,
                $crate::gpu::Storage::$storage,
            )$($(.$option($value))+)?,
            table: super::Table::$table,
            feature: super::optional!($(super::Feature::$feature)?),
            noun: super::optional!($($($noun)?)?),
        }),*];
    };
}

/// Turns a key that may be left out into an `Option`.
macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

use {columns, optional};
