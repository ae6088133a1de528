// The entry point of a scan on a device with subgroups: see `parallel/scan_tile`. It assumes nothing about the sizes of
// the subgroups, or about which invocations they hold.
#import parallel/scan_tile

var<workgroup> subgroup_sums: array<u32, SCAN_INVOCATIONS>;

@compute @workgroup_size(SCAN_INVOCATIONS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroup_count: u32,
) {
    // The subgroups share the tile evenly, and each divides its share among the lanes that it really has.
    let lane = subgroupExclusiveAdd(1u);
    let lane_count = subgroupAdd(1u);
    let share = (SCAN_TILE + subgroup_count - 1u) / subgroup_count;
    let run_length = (share + lane_count - 1u) / lane_count;
    let start = subgroup * share;
    var run = summed_run(group.x, start + lane * run_length, start + min((lane + 1u) * run_length, share));
    // The lanes have left their loops at different times, and meet again here.
    workgroupBarrier();
    run.sum_before = subgroupExclusiveAdd(run.sum);
    if lane == lane_count - 1u {
        subgroup_sums[subgroup] = run.sum_before + run.sum;
    }
    workgroupBarrier();

    // The lanes share the sums of the earlier subgroups. All take the same number of iterations, so they stay together.
    var earlier = 0u;
    for (var first = 0u; first < subgroup; first += lane_count) {
        earlier += select(0u, subgroup_sums[min(first + lane, subgroup)], first + lane < subgroup);
    }
    run.sum_before += subgroupAdd(earlier);
    run.is_last = lane == lane_count - 1u && subgroup == subgroup_count - 1u;
    finish(run);
}
