// Scans the sums of a tile's runs through workgroup memory, in two steps.
#import parallel/scan_tile

const RUN: u32 = SCAN_TILE / SCAN_LANES;
const ROW: u32 = 16u;

var<workgroup> lane_sums: array<u32, SCAN_LANES>;
var<workgroup> row_sums: array<u32, SCAN_LANES / ROW>;

@compute @workgroup_size(SCAN_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var run = summed_run(group.x, lane * RUN, (lane + 1u) * RUN);
    lane_sums[lane] = run.own;
    workgroupBarrier();

    for (var other = lane - lane % ROW; other < lane; other++) {
        run.before += lane_sums[other];
    }
    if lane % ROW == ROW - 1u {
        row_sums[lane / ROW] = run.before + run.own;
    }
    workgroupBarrier();

    for (var row = 0u; row < lane / ROW; row++) {
        run.before += row_sums[row];
    }
    run.is_last = lane == SCAN_LANES - 1u;
    finish(run);
}
