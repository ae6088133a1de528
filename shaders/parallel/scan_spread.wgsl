// One workgroup per tile. Scans the tile in place, on top of the scanned sums of the tiles before it.
#import parallel/scan_tile

fn finish(run: Run) {
    var sum = run.before;
    if run.tile > 0u {
        sum += tile_sums[run.tile];
    }
    for (var i = run.first; i < run.end; i++) {
        let value = scanned[i];
        scanned[i] = sum;
        sum += value;
    }
}
