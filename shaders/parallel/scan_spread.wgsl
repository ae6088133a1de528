// One workgroup per tile. Scans the tile in place, on top of the scanned sums of the tiles before it.
#import parallel/scan_tile

@compute @workgroup_size(SCAN_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let run = run_of(group.x, lane);
    var sum = sums_around(run, lane).x;
    if group.x > 0u {
        sum += tile_sums[group.x];
    }
    for (var i = run.x; i < run.y; i++) {
        let value = scanned[i];
        scanned[i] = sum;
        sum += value;
    }
}
