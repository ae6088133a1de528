// One workgroup per tile. Counts its digits.
#import parallel/sort_tile

var<workgroup> tally: array<atomic<u32>, SORT_DIGITS>;

@compute @workgroup_size(SORT_DIGITS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    atomicStore(&tally[lane], 0u);
    workgroupBarrier();
    let end = min((group.x + 1u) * SORT_TILE, sort_params.count);
    for (var i = group.x * SORT_TILE + lane; i < end; i += SORT_DIGITS) {
        atomicAdd(&tally[digit_of(keys_in[i])], 1u);
    }
    workgroupBarrier();
    histogram[lane * groups.x + group.x] = atomicLoad(&tally[lane]);
}
