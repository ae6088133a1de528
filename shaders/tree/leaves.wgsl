// One invocation per moved proxy. Copies its box to its leaf, and notes where the refit has to start.
#import common/counters
#import common/for_counted
#import tree/nodes

var<storage> moved_shapes: array<u32>;
var<storage> proxies: array<Proxy>;

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes[item];
    let proxy = proxies[slot];
    put_node(proxy.leaf, leaf_of(proxy, slot));
    atomicMin(&counters[LOWEST_LEAF], proxy.leaf);
}
