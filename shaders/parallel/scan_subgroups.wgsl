// As `parallel/scan_lanes`, for a device with subgroups. It assumes nothing of their sizes, or of which lanes they hold.
#import parallel/scan_tile

var<workgroup> subgroup_sums: array<u32, SCAN_LANES>;

@compute @workgroup_size(SCAN_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32) {
    let rank = subgroupExclusiveAdd(1u);
    let width = subgroupAdd(1u);
    let share = (SCAN_TILE + subgroups - 1u) / subgroups;
    let each = (share + width - 1u) / width;
    var run = summed_run(group.x, subgroup * share + rank * each, subgroup * share + min((rank + 1u) * each, share));
    // The lanes have left their loops at different times, and meet again here.
    workgroupBarrier();
    run.before = subgroupExclusiveAdd(run.own);
    if rank == width - 1u {
        subgroup_sums[subgroup] = run.before + run.own;
    }
    workgroupBarrier();

    // All of a subgroup go round alike.
    var earlier = 0u;
    for (var first = 0u; first < subgroup; first += width) {
        earlier += select(0u, subgroup_sums[min(first + rank, subgroup)], first + rank < subgroup);
    }
    run.before += subgroupAdd(earlier);
    run.is_last = rank == width - 1u && subgroup == subgroups - 1u;
    finish(run);
}
