// One workgroup per tile. It reads the tile's values from `scanned`, and writes their sum to `tile_sums`.
#import parallel/scan_tile

fn finish(run: Run) {
    if run.is_last {
        tile_sums[run.tile] = run.sum_before + run.sum;
    }
}
