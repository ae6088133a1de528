//! Tests that look inside the GPU's columns.

mod colors;
mod device;
mod kernels;
mod limits;
mod manifolds;
mod memory;
mod needs;
mod pairs;
mod portability;

use super::Pipeline;
use crate::World;
use crate::gpu::Patience;
use crate::layout::{self, Manifold, Pair};

/// A column as the next tick will find it.
fn column<T: bytemuck::Pod>(world: &World, name: &str) -> Vec<T> {
    let Pipeline { gpu, columns, .. } = &world.pipeline;
    let store = columns.store(name, world.finished_tick() % 2 == 1);
    pollster::block_on(store.read(gpu, usize::MAX, Patience::Block)).unwrap()
}

/// Active and dormant.
fn pairs(world: &World) -> Vec<Pair> {
    let list = |name, counter| column::<Pair>(world, name).into_iter().take(world.pipeline.counters[counter] as usize);
    let all = list("pairs", layout::PAIRS).chain(list("dormant_pairs", layout::DORMANT_PAIRS));
    all.filter(|pair| pair.link & layout::PAIR_DEAD == 0).collect()
}

fn manifolds(world: &World) -> Vec<Manifold> {
    let pool = column::<Manifold>(world, "manifolds");
    let slots = pairs(world).into_iter().map(|pair| pair.link & layout::NO_MANIFOLD);
    slots.filter(|&slot| slot != layout::NO_MANIFOLD).map(|slot| pool[slot as usize]).collect()
}
