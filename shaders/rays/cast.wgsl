// One invocation per ray of a batch. It reads the ray, the tree, and the shapes and bodies that the ray comes to, and
// writes the nearest hit to `ray_results`. If its budget of visits runs out, it leaves the rest of the tree to
// `rays/cast_long` in `long_rays`.
#import common/for_each
#import rays/walk

fn item_count() -> u32 {
    return arrayLength(&rays);
}

fn run(item: u32) {
    let ray = rays[item];
    var best = no_hit(ray);
    if (tick.leaf_count > 0u) & (ray.mask != 0u) {
        let end_leaf = cast_through_tree(&best, ray, 0u, tick.leaf_count, tick.tree_height, WALK_BUDGET);
        if end_leaf < tick.leaf_count {
            long_rays[take_place(LONG_RAYS)] = WideQuery(item, end_leaf);
        }
    }
    ray_results[item] = best;
}
