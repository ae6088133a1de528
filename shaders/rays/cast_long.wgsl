// One workgroup per ray that ran out of budget. Its lanes share the rest of the tree, a subtree at a time.
#import common/sizes
#import rays/walk

var<workgroup> shares: array<RayResult, GROUP_SIZE>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let item = group.y * ROW_GROUPS + group.x;
    if item >= sizes.long_rays {
        return;
    }
    let query = long_rays[item];
    let ray = rays[query.shape];
    var best = RayResult(vec3(0.0), ray.reach, NONE, NONE, NONE);
    let height = level_at(WIDE_LEAVES, tick.tree_height);
    for (var start = (query.first_leaf / WIDE_LEAVES + lane) * WIDE_LEAVES; start < tick.leaf_count; start += GROUP_SIZE * WIDE_LEAVES) {
        walk(&best, ray, max(start, query.first_leaf), min(start + WIDE_LEAVES, tick.leaf_count), height, NONE);
    }
    shares[lane] = best;
    workgroupBarrier();

    if lane == 0u {
        best = ray_results[query.shape];
        for (var share = 0u; share < GROUP_SIZE; share++) {
            if is_nearer(shares[share].distance, shares[share].shape, best) {
                best = shares[share];
            }
        }
        ray_results[query.shape] = best;
    }
}
