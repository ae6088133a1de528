// One invocation per moved proxy. It reads the proxy, and writes its box to its leaf of the tree. It lists the nodes
// over that leaf for the refit, and lowers the counter LOWEST_LEAF, which tells the host where a sort could start.
#import common/counters
#import common/for_each
#import tree/nodes

#column read moved_shapes: u32
#column read proxies: Proxy

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

// Only the first invocation to mark a node goes on to its ancestors.
fn mark_ancestors(leaf: u32) {
    for (var height = HEIGHTS_PER_REFIT; height <= tick.tree_height; height += HEIGHTS_PER_REFIT) {
        let index = node_index(height, leaf);
        if atomicExchange(&dirty_nodes[dirty_slot(height, index)].is_dirty, 1u) == 1u {
            break;
        }
        let place = take_place(DIRTY_NODES + height / HEIGHTS_PER_REFIT - 1u);
        dirty_nodes[dirty_slot(height, place)].listed = index;
    }
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    let proxy = proxies_at(slot);
    store_node(proxy.leaf, leaf_of(proxy, slot));
    mark_ancestors(proxy.leaf);
    atomicMin(&counters[LOWEST_LEAF], proxy.leaf);
}
