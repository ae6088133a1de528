// The entry point of a scan on a device without subgroups: see `parallel/scan_tile`. It scans the sums of a tile's runs
// through workgroup memory in two steps: within each row of invocations, and then across the rows.
#import parallel/scan_tile

const RUN_LENGTH: u32 = SCAN_TILE / SCAN_INVOCATIONS;
const ROW_LENGTH: u32 = 16u;

var<workgroup> run_sums: array<u32, SCAN_INVOCATIONS>;
var<workgroup> row_sums: array<u32, SCAN_INVOCATIONS / ROW_LENGTH>;

@compute @workgroup_size(SCAN_INVOCATIONS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var run = summed_run(group.x, thread * RUN_LENGTH, (thread + 1u) * RUN_LENGTH);
    run_sums[thread] = run.sum;
    workgroupBarrier();

    let row = thread / ROW_LENGTH;
    let place_in_row = thread % ROW_LENGTH;
    for (var other = thread - place_in_row; other < thread; other++) {
        run.sum_before += run_sums[other];
    }
    if place_in_row == ROW_LENGTH - 1u {
        row_sums[row] = run.sum_before + run.sum;
    }
    workgroupBarrier();

    for (var other = 0u; other < row; other++) {
        run.sum_before += row_sums[other];
    }
    run.is_last = thread == SCAN_INVOCATIONS - 1u;
    finish(run);
}
