// One workgroup per ray in `long_rays`, which lists the rays that `rays/cast` did not finish within its budget of
// visits to nodes. The invocations divide the rest of the tree among them, in subtrees of WIDE_LEAVES leaves. Each
// reads the ray, its subtrees, and the shapes and bodies that the ray comes to. The workgroup writes the nearest of
// their hits over the one that `rays/cast` left in `ray_results`, if it is nearer still.
#import common/sizes
#import rays/walk
#import types/public

const NO_BUDGET: u32 = 0xffffffffu;

var<workgroup> best_hits: array<TalusRayHit, GROUP_SIZE>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let item = group.y * ROW_GROUPS + group.x;
    if item >= sizes.long_rays {
        return;
    }
    let query = long_rays[item];
    let ray_index = query.item;
    let ray = rays[ray_index];
    var best = no_hit(ray);
    let subtree_height = height_at(WIDE_LEAVES, tick.tree_height);
    let first_subtree = query.first_leaf / WIDE_LEAVES + thread;
    for (var start = first_subtree * WIDE_LEAVES; start < tick.leaf_count; start += GROUP_SIZE * WIDE_LEAVES) {
        let end = min(start + WIDE_LEAVES, tick.leaf_count);
        cast_through_tree(&best, ray, max(start, query.first_leaf), end, subtree_height, NO_BUDGET);
    }
    best_hits[thread] = best;
    workgroupBarrier();

    if thread == 0u {
        best = ray_results[ray_index];
        for (var other = 0u; other < GROUP_SIZE; other++) {
            if is_nearer(best_hits[other].distance, best_hits[other].shape, best) {
                best = best_hits[other];
            }
        }
        ray_results[ray_index] = best;
    }
}
