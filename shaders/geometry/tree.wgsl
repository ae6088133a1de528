// The tree is implicit: node `i` of a level has the children 4i to 4i + 3 of the level below, and level 0
// holds the leaves. The leaves come first in `nodes`, then the other levels from the top down.
#import common/tick
#import geometry/bounds
#import types/shape

fn slot_in_tree(leaves: u32, level: u32, index: u32) -> u32 {
    // All the levels above one hold a third as many nodes as it does, plus one each for rounding up.
    let start = leaves + (leaves >> (2u * level)) / 3u + (MAX_TREE_HEIGHT - level);
    return select(start, 0u, level == 0u) + index;
}

// In the world's tree.
fn node_slot(level: u32, index: u32) -> u32 {
    return slot_in_tree(tick.leaf_capacity, level, index);
}

fn leaf_of(proxy: Proxy, slot: u32) -> Node {
    let moving = proxy.flags & (PROXY_DYNAMIC | PROXY_KINEMATIC);
    return Node(proxy.lower, slot, proxy.upper, select(moving, PROXY_STATIC, moving == 0u));
}

// The level of the largest subtree that starts at a leaf.
fn level_at(leaf: u32, height: u32) -> u32 {
    return min(countTrailingZeros(leaf) / 2u, height);
}

// A walk needs no stack, only its node's level and first leaf. It goes down into a node that was hit, or past it.
fn step_on(leaf: ptr<function, u32>, level: ptr<function, u32>, hit: bool, height: u32) {
    let descends = hit && *level > 0u;
    *leaf += select(1u << (2u * *level), 0u, descends);
    *level = select(level_at(*leaf, height), *level - 1u, descends);
}

fn level_width(level: u32) -> u32 {
    return (tick.leaf_count + (1u << (2u * level)) - 1u) >> (2u * level);
}
