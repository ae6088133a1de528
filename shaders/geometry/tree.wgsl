// The tree is implicit: node `i` of a level has the children 4i to 4i + 3 of the level below, and level 0
// holds the leaves. The leaves come first in `nodes`, then the other levels from the top down.
#import common/tick
#import geometry/bounds
#import types/shape

fn node_slot(level: u32, index: u32) -> u32 {
    // All the levels above one hold a third as many nodes as it does, plus one each for rounding up.
    let start = tick.leaf_capacity + (tick.leaf_capacity >> (2u * level)) / 3u + (MAX_TREE_HEIGHT - level);
    return select(start, 0u, level == 0u) + index;
}

fn level_width(level: u32) -> u32 {
    return (tick.leaf_count + (1u << (2u * level)) - 1u) >> (2u * level);
}
