// One invocation per sorted leaf. Writes the leaf in its new place, and tells its proxy.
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
    put_node(leaf, leaf_of(proxies_at(slot), slot));
    set_proxies_leaf(slot, leaf);
}
