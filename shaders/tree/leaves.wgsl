// One invocation per moved proxy. It reads the proxy, writes its box to its leaf of the tree, and lowers the counter
// LOWEST_LEAF, from which the refit starts.
#import common/counters
#import common/for_counted
#import tree/nodes

#column read moved_shapes: u32
#column read proxies: Proxy

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    let proxy = proxies_at(slot);
    store_node(proxy.leaf, leaf_of(proxy, slot));
    atomicMin(&counters[LOWEST_LEAF], proxy.leaf);
}
