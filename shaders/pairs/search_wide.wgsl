// One invocation per unfinished search (along y and z) and subtree of WIDE_LEAVES leaves (along x). It reads the search
// from `wide_queries`, and the subtree's nodes and proxies. It writes the new pairs at the end of `pairs`. WALK_BUDGET
// always covers such a subtree. So the search of one huge shape, such as a floor under a million bodies, runs in
// parallel.
#import pairs/walk
#import types/scratch

#column read wide_queries: WideQuery

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let item = id.z * ROW_GROUPS + id.y;
    if item >= sizes.wide_queries {
        return;
    }
    let query = wide_queries_at(item);
    let first = max(id.x * WIDE_LEAVES, query.first_leaf);
    let end = min((id.x + 1u) * WIDE_LEAVES, tick.leaf_count);
    if first < end {
        find_new_pairs(query.item, first, end, height_at(WIDE_LEAVES, tick.tree_height));
    }
}
