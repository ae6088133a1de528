// The implicit 4-ary bounding volume hierarchy, which holds the world's shapes, or a concave shape's triangles.
//
// Leaves have the height 0. Node i of a height has the children 4i to 4i + 3 of the height below, so a node of height h
// covers 4^h leaves and no links are stored. The array holds the leaves first, then the other heights from the top
// down.
//
// A traversal needs no stack. Its state is the height and the first leaf of the node that it is at:
//
//     var leaf = 0u;
//     var height = root_height;
//     while leaf < leaf_count {
//         let hit = /* a test of node `node_index(height, leaf)` of that height */;
//         advance_traversal(&leaf, &height, hit, root_height);
//     }
#import common/tick
#import geometry/bounds
#import types/shape

// Returns how many leaves a node of this height covers.
fn leaves_under(height: u32) -> u32 {
    return 1u << (2u * height);
}

// Returns the index, among the nodes of a height, of the node over a leaf.
fn node_index(height: u32, leaf: u32) -> u32 {
    return leaf >> (2u * height);
}

// Returns where a node is stored, in a tree that has room for `leaves` leaves.
fn slot_in_tree(leaves: u32, height: u32, index: u32) -> u32 {
    // The heights above this one together hold a third as many nodes as it does, plus one each for rounding up.
    let start = leaves + (leaves >> (2u * height)) / 3u + (MAX_TREE_HEIGHT - height);
    return select(start, 0u, height == 0u) + index;
}

// Returns the height of the largest subtree whose first leaf is `leaf`.
fn height_at(leaf: u32, max_height: u32) -> u32 {
    return min(countTrailingZeros(leaf) / 2u, max_height);
}

// Moves a traversal to the first child of a node that was hit, and otherwise to the node after this one's subtree.
fn advance_traversal(leaf: ptr<function, u32>, height: ptr<function, u32>, hit: bool, max_height: u32) {
    let descends = hit && *height > 0u;
    *leaf += select(leaves_under(*height), 0u, descends);
    *height = select(height_at(*leaf, max_height), *height - 1u, descends);
}

// The rest of this file is about the world's tree alone.

fn node_slot(height: u32, index: u32) -> u32 {
    return slot_in_tree(tick.leaf_capacity, height, index);
}

fn node_count(height: u32) -> u32 {
    return (tick.leaf_count + leaves_under(height) - 1u) >> (2u * height);
}

// The worlds of a batch share their coordinates, so a node's `contents` hold the range of the worlds under it, in two
// bit fields: the highest world, and the lowest world inverted. The union of two ranges is then a maximum in each
// field.
const WORLD_RANGE_MASKS = vec2(MAX_WORLDS - 1u, (MAX_WORLDS - 1u) << WORLD_BITS);
// The `NODE_` flags lie above those two fields.
const NODE_FLAGS_MASK: u32 = ~(NODE_DYNAMIC - 1u);

// Returns the range that holds one world.
fn world_range_of(world: u32) -> u32 {
    return world | ((~world << WORLD_BITS) & WORLD_RANGE_MASKS.y);
}

fn may_contain_world(node: Node, world_range: u32) -> bool {
    return all((vec2(node.contents) & WORLD_RANGE_MASKS) >= (vec2(world_range) & WORLD_RANGE_MASKS));
}

// Returns the `contents` of a parent from those of two children.
fn merged_contents(a: u32, b: u32) -> u32 {
    let range = max(vec2(a) & WORLD_RANGE_MASKS, vec2(b) & WORLD_RANGE_MASKS);
    return range.x | range.y | ((a | b) & NODE_FLAGS_MASK);
}

fn leaf_of(proxy: Proxy, shape_slot: u32) -> Node {
    var body_type = select(NODE_STATIC, NODE_KINEMATIC, has(proxy.flags, PROXY_KINEMATIC));
    body_type = select(body_type, NODE_DYNAMIC, has(proxy.flags, PROXY_DYNAMIC));
    return Node(proxy.lower, shape_slot, proxy.upper, world_range_of(world_of(shape_slot)) | body_type);
}
