// An exclusive prefix sum, a tile to a workgroup. Each lane sums a short run by itself. A partner file shares out the
// runs and scans their sums, and hands each lane's `Run` to the kernel's `finish`.

struct ScanParams {
    count: u32,
}

struct Run {
    tile: u32,
    first: u32,
    end: u32,
    // The sums of the tile before it, and of the run itself.
    before: u32,
    own: u32,
    is_last: bool,
}

#uniform scan_params: ScanParams
#buffer read_write scanned: array<u32>
#buffer read_write tile_sums: array<u32>

// `first` and `end` count from the start of the tile.
fn summed_run(tile: u32, first: u32, end: u32) -> Run {
    let start = tile * SCAN_TILE;
    var run = Run(tile, start + first, min(start + min(end, SCAN_TILE), scan_params.count), 0u, 0u, false);
    for (var i = run.first; i < run.end; i++) {
        run.own += scanned[i];
    }
    return run;
}
