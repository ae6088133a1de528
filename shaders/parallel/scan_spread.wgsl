// One workgroup per tile. It reads the tile's values from `scanned`, and writes over each the sum of all the values
// before it. `tile_sums` has to be scanned already, unless there is only one tile.
#import parallel/scan_tile

fn finish(run: Run) {
    var sum = run.sum_before;
    if run.tile > 0u {
        sum += tile_sums[run.tile];
    }
    for (var i = run.first; i < run.end; i++) {
        let value = scanned[i];
        scanned[i] = sum;
        sum += value;
    }
}
