// One invocation per moved proxy. Copies its box to its leaf, and notes where the refit has to start.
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
    put_node(proxy.leaf, leaf_of(proxy, slot));
    atomicMin(&counters[LOWEST_LEAF], proxy.leaf);
}
