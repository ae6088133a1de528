//! Tests that look inside the GPU's columns.

mod colors;
mod contact_sweep;
mod device;
mod kernels;
mod layout;
mod limits;
mod manifolds;
mod memory;
mod needs;
mod pairs;
mod portability;
mod reused_slots;
mod steady;

use crate::gpu::{Column, WaitMode};
use crate::schema::{self, Counter, Manifold, Pair, PairFlags, column};
use crate::world::World;

/// A column as the next tick will find it.
fn read_column<T: bytemuck::Pod>(world: &World, column: Column<T>) -> Vec<T> {
    let gpu = world.pipeline.gpu();
    let columns = world.pipeline.columns();
    let store = columns.store(column, world.finished_tick() % 2 == 1);
    pollster::block_on(store.read(gpu, usize::MAX, WaitMode::Block)).unwrap()
}

/// Active and dormant.
fn pairs(world: &World) -> Vec<Pair> {
    let list = |column: Column<Pair>, counter| {
        read_column(world, column).into_iter().take(world.pipeline.finished.counters()[counter] as usize)
    };
    let all = list(column::PAIRS, Counter::Pairs).chain(list(column::DORMANT_PAIRS, Counter::DormantPairs));
    all.filter(|pair| !pair.flags().contains(PairFlags::DEAD)).collect()
}

/// A pair with a level has a chain of them.
fn manifolds(world: &World) -> Vec<Manifold> {
    let pool = read_column(world, column::MANIFOLDS);
    let mut manifolds = Vec::new();
    for pair in pairs(world) {
        let mut slot = pair.link & schema::NO_MANIFOLD;
        while slot != schema::NO_MANIFOLD {
            manifolds.push(pool[slot as usize]);
            slot = pool[slot as usize].next;
        }
    }
    manifolds
}
