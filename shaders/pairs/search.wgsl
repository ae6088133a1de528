// One invocation per moved proxy. Appends its new pairs, and passes on a search that runs out of budget.
#import common/for_counted
#import pairs/walk
#import types/scratch

#column read moved_shapes: u32
#column read_write wide_queries: WideQuery

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    let reached = walk(slot, 0u, tick.leaf_count, tick.tree_height);
    if reached < tick.leaf_count {
        set_wide_queries(take_place(WIDE_QUERIES), WideQuery(slot, reached));
    }
}
