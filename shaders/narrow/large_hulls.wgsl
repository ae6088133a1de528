// One workgroup per pair of large, overlapping cores. It reads the pair's shapes and bodies, writes their axis of least
// overlap to `axes`, and queues the pair for a manifold. Two hulls at the limit of 128 vertices can have 252 faces and
// 378 edges each, which makes 143,388 axes to test.
#import narrow/overlap
#import narrow/result

var<workgroup> best_axes: array<Axis, GROUP_SIZE>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let item = group.y * ROW_GROUPS + group.x;
    if item >= sizes.large_hulls {
        return;
    }
    let index = queues_at(queue_slot(QUEUE_LARGE_HULLS, item));
    let pair = kept_pairs_at(index);
    let local = local_pair_of(pair);
    best_axes[thread] = overlap_axis(local, thread, GROUP_SIZE);
    workgroupBarrier();

    if thread == 0u {
        var best = best_axes[0];
        for (var other = 1u; other < GROUP_SIZE; other++) {
            best = better_axis(best, best_axes[other]);
        }
        request_manifold(index, pair, local, refined_normal(local, best), 0.0);
    }
}
