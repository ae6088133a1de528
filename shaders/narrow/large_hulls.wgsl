// One workgroup per pair of large, overlapping cores. Finds the axis of least overlap, which for two hulls
// at the vertex limit is one of 143,388.
#import narrow/overlap
#import narrow/result

var<workgroup> shares: array<Axis, GROUP_SIZE>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let item = group.y * ROW_GROUPS + group.x;
    if item >= sizes.large_hulls {
        return;
    }
    let index = queues_at(queue_slot(QUEUE_LARGE_HULLS, item));
    let pair = kept_pairs_at(index);
    let couple = local_pair_of(pair);
    shares[lane] = rough_axis(couple, lane, GROUP_SIZE);
    workgroupBarrier();

    if lane == 0u {
        var best = shares[0];
        for (var share = 1u; share < GROUP_SIZE; share++) {
            best = wider(best, shares[share]);
        }
        meet(index, pair, couple, exact_normal(couple, best), 0.0);
    }
}
