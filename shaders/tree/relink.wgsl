// One invocation per sorted leaf. Writes the leaf in its new place, and tells its proxy.
#import common/counts
#import common/for_each
#import tree/nodes

var<storage> sort_values: array<u32>;
var<storage, read_write> proxies: array<Proxy>;

fn item_count() -> u32 {
    return tick.leaf_count - tick.first_sorted;
}

fn run(item: u32) {
    let slot = sort_values[item];
    let leaf = tick.first_sorted + item;
    put_node(leaf, leaf_of(proxies[slot], slot));
    proxies[slot].leaf = leaf;
}
