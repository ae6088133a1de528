//! Making room on the GPU before it is needed. This avoids hitches, and changes no result.

use super::World;
use crate::base::error::Result;
use crate::schema::tables::Table;

/// How much a world's buffers can hold. A settled heap has about 7 pairs and 3 manifolds for each body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// The number of bodies, of any type.
    pub bodies: u32,
    /// The number of shapes.
    pub shapes: u32,
    /// The number of pairs, as [`StepStats::pairs`](crate::StepStats::pairs) counts them.
    pub pairs: u32,
    /// The number of manifolds, as [`StepStats::manifolds`](crate::StepStats::manifolds) counts them.
    pub manifolds: u32,
}

impl Capacity {
    /// A capacity that is enough for a heap of so many bodies, with one shape each.
    pub fn for_heap(bodies: u32) -> Self {
        Self {
            bodies,
            shapes: bodies,
            pairs: bodies.saturating_mul(HEAP_PAIRS_PER_BODY),
            manifolds: bodies.saturating_mul(HEAP_MANIFOLDS_PER_BODY),
        }
    }

    fn by_table(amount: impl Fn(Table) -> u32) -> Self {
        let [bodies, shapes, pairs, manifolds] = TABLES.map(amount);
        Self { bodies, shapes, pairs, manifolds }
    }
}

// These leave some room above what a settled heap has.
const HEAP_PAIRS_PER_BODY: u32 = 9;
const HEAP_MANIFOLDS_PER_BODY: u32 = 4;

/// The tables that `Capacity` covers, in the order of its fields.
const TABLES: [Table; 4] = [Table::Bodies, Table::Shapes, Table::Pairs, Table::Manifolds];

impl World {
    /// Grows the buffers to at least these totals now. They would grow by themselves, but results pause for a frame or
    /// two if a tick runs out of room unexpectedly.
    pub fn reserve(&mut self, capacity: Capacity) -> Result<()> {
        let amounts = [capacity.bodies, capacity.shapes, capacity.pairs, capacity.manifolds];
        // Every limit is checked first, so that a request that is refused grows nothing.
        for (table, amount) in TABLES.into_iter().zip(amounts) {
            self.pipeline.check_limit(table, amount.into())?;
        }
        for (table, amount) in TABLES.into_iter().zip(amounts) {
            self.pipeline.grow(table, amount)?;
        }
        Ok(())
    }

    /// What the buffers have room for now.
    pub fn capacity(&self) -> Capacity {
        Capacity::by_table(|table| self.pipeline.capacity(table))
    }

    /// The most that the buffers can hold on this device.
    pub fn max_capacity(&self) -> Capacity {
        Capacity::by_table(|table| self.pipeline.limit(table))
    }
}
