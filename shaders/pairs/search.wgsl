// One invocation per moved proxy. It reads the tree and the proxies that overlap this one's box, and writes the new
// pairs at the end of `pairs`. If it has not finished after visiting WALK_BUDGET nodes, it appends the proxy and the
// next leaf to `wide_queries`, and `pairs/search_wide` searches the rest of the tree.
#import common/for_each
#import pairs/walk
#import types/scratch

#column read moved_shapes: u32
#column read_write wide_queries: WideQuery

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    let next_leaf = find_new_pairs(slot, 0u, tick.leaf_count, tick.tree_height);
    if next_leaf < tick.leaf_count {
        set_wide_queries(take_place(WIDE_QUERIES), WideQuery(slot, next_leaf));
    }
}
