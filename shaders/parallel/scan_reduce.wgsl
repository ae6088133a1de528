// One workgroup per tile. Writes the tile's sum.
#import parallel/scan_tile

fn finish(run: Run) {
    if run.is_last {
        tile_sums[run.tile] = run.before + run.own;
    }
}
