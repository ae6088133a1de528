// One workgroup per tile. Writes the tile's sum.
#import parallel/scan_tile

@compute @workgroup_size(SCAN_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let sums = sums_around(run_of(group.x, lane), lane);
    if lane == SCAN_LANES - 1u {
        tile_sums[group.x] = sums.y;
    }
}
