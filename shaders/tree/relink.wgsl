// One invocation per sorted leaf. Writes the leaf in its new place, and tells its proxy.
#import common/counts
#import common/for_each
#import geometry/tree

var<storage> sort_values: array<u32>;
var<storage, read_write> proxies: array<Proxy>;
var<storage, read_write> nodes: array<Node>;

fn item_count() -> u32 {
    return tick.leaf_count - tick.first_sorted;
}

fn run(item: u32) {
    let slot = sort_values[item];
    let leaf = tick.first_sorted + item;
    nodes[leaf] = leaf_of(proxies[slot], slot);
    proxies[slot].leaf = leaf;
}
