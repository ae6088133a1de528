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

// The worlds of a batch share their coordinates, so a node also knows the range of the worlds under it.
const WORLD_RANGE = vec2(MAX_WORLDS - 1u, (MAX_WORLDS - 1u) << WORLD_BITS);

fn world_range_of(world: u32) -> u32 {
    return world | ((~world << WORLD_BITS) & WORLD_RANGE.y);
}

fn may_contain_world(node: Node, mark: u32) -> bool {
    return all((vec2(node.contents) & WORLD_RANGE) >= (vec2(mark) & WORLD_RANGE));
}

fn joined_contents(a: u32, b: u32) -> u32 {
    let range = max(vec2(a) & WORLD_RANGE, vec2(b) & WORLD_RANGE);
    return range.x | range.y | ((a | b) & ~(NODE_DYNAMIC - 1u));
}

fn leaf_of(proxy: Proxy, slot: u32) -> Node {
    let kind = select(select(NODE_STATIC, NODE_KINEMATIC, has(proxy.flags, PROXY_KINEMATIC)), NODE_DYNAMIC, has(proxy.flags, PROXY_DYNAMIC));
    return Node(proxy.lower, slot, proxy.upper, world_range_of(world_of(slot)) | kind);
}

// The level of the largest subtree that starts at a leaf.
fn level_at(leaf: u32, height: u32) -> u32 {
    return min(countTrailingZeros(leaf) / 2u, height);
}

// A walk needs no stack, only its node's level and first leaf. It goes down into a node that was hit, or past it.
fn advance_traversal(leaf: ptr<function, u32>, level: ptr<function, u32>, hit: bool, height: u32) {
    let descends = hit && *level > 0u;
    *leaf += select(1u << (2u * *level), 0u, descends);
    *level = select(level_at(*leaf, height), *level - 1u, descends);
}

fn level_width(level: u32) -> u32 {
    return (tick.leaf_count + (1u << (2u * level)) - 1u) >> (2u * level);
}
