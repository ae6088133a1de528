// One invocation per sorted leaf. It reads the shape that the sort has put there from `sort_values`, writes the leaf,
// and writes the leaf's index to the shape's proxy.
#import common/counts
#import common/for_each
#import tree/nodes

#column read sort_values: u32
#column read_write proxies: Proxy

fn item_count() -> u32 {
    return tick.leaf_count - tick.first_sorted;
}

fn run(item: u32) {
    let slot = sort_values_at(item);
    let leaf = tick.first_sorted + item;
    store_node(leaf, leaf_of(proxies_at(slot), slot));
    set_proxies_leaf(slot, leaf);
}
