//! Avoiding hitches: room ahead of need, which changes no result.

use super::World;
use crate::base::error::Result;
use crate::schema::tables::Table;

/// Amounts of what a world's buffers hold. A settled heap has about 7 pairs and 3 manifolds a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// Bodies of any type.
    pub bodies: u32,
    /// Shapes.
    pub shapes: u32,
    /// As [`StepStats::pairs`](crate::StepStats::pairs) counts them.
    pub pairs: u32,
    /// As [`StepStats::manifolds`](crate::StepStats::manifolds) counts them.
    pub manifolds: u32,
}

impl Capacity {
    /// Enough for a heap of so many bodies with one shape each.
    pub fn for_heap(bodies: u32) -> Self {
        Self { bodies, shapes: bodies, pairs: bodies.saturating_mul(9), manifolds: bodies.saturating_mul(4) }
    }

    fn by_table(amount: impl Fn(Table) -> u32) -> Self {
        let [bodies, shapes, pairs, manifolds] = TABLES.map(amount);
        Self { bodies, shapes, pairs, manifolds }
    }
}

const TABLES: [Table; 4] = [Table::Bodies, Table::Shapes, Table::Pairs, Table::Manifolds];

impl World {
    /// Grows the buffers to at least these totals now. They would grow by themselves, but results
    /// pause for a frame or two if a tick outgrows them by surprise.
    pub fn reserve(&mut self, capacity: Capacity) -> Result<()> {
        let mut wanted = TABLES.into_iter().zip([capacity.bodies, capacity.shapes, capacity.pairs, capacity.manifolds]);
        wanted.clone().try_for_each(|(table, amount)| self.pipeline.check_limit(table, amount.into()).map(drop))?;
        wanted.try_for_each(|(table, amount)| self.pipeline.grow(table, amount))
    }

    /// What the buffers have room for now.
    pub fn capacity(&self) -> Capacity {
        Capacity::by_table(|table| self.pipeline.capacity(table))
    }

    /// The most that they can hold on this device.
    pub fn max_capacity(&self) -> Capacity {
        Capacity::by_table(|table| self.pipeline.limit(table))
    }
}
