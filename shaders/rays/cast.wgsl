// One invocation per ray. Writes its nearest hit so far, and passes it on if the budget ran out.
#import common/for_each
#import rays/walk

fn item_count() -> u32 {
    return arrayLength(&rays);
}

fn run(item: u32) {
    let ray = rays[item];
    var best = RayResult(vec3(0.0), ray.reach, NONE, NONE, NONE);
    if (tick.leaf_count > 0u) & (ray.mask != 0u) {
        let reached = walk(&best, ray, 0u, tick.leaf_count, tick.tree_height, WALK_BUDGET);
        if reached < tick.leaf_count {
            long_rays[take_place(LONG_RAYS)] = WideQuery(item, reached);
        }
    }
    ray_results[item] = best;
}
