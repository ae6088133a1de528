// One workgroup per tile. It reads the tile's keys from `keys_in`, and writes how many have each digit to `histogram`.
#import parallel/sort_tile

var<workgroup> digit_counts: array<atomic<u32>, SORT_DIGITS>;

@compute @workgroup_size(SORT_DIGITS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    atomicStore(&digit_counts[thread], 0u);
    workgroupBarrier();
    let end = min((group.x + 1u) * SORT_TILE, sort_params.count);
    for (var i = group.x * SORT_TILE + thread; i < end; i += SORT_DIGITS) {
        atomicAdd(&digit_counts[digit_of(keys_in[i])], 1u);
    }
    workgroupBarrier();
    histogram[thread * groups.x + group.x] = atomicLoad(&digit_counts[thread]);
}
