// An exclusive prefix sum, in which a workgroup takes a tile of SCAN_TILE values.
//
// `parallel/scan_reduce` writes the sum of each tile. The host has those sums scanned in the same way, and then
// `parallel/scan_spread` scans each tile on top of them.
//
// Within a tile, each invocation sums a short run of values by itself. The entry point, which is `parallel/scan_plain`
// or `parallel/scan_subgroups`, shares out the runs and scans their sums. It then calls the kernel's `finish(run:
// Run)`.

struct ScanParams {
    count: u32,
}

// The values that one invocation works on.
struct Run {
    tile: u32,
    // The run's range in `scanned`.
    first: u32,
    end: u32,
    // The sum of the tile's values before the run, and the sum of the run itself.
    sum_before: u32,
    sum: u32,
    // Whether this is the tile's last run.
    is_last: bool,
}

#uniform scan_params: ScanParams
#buffer read_write scanned: array<u32>
#buffer read_write tile_sums: array<u32>

// `first` and `end` count from the start of the tile. The caller fills in `sum_before` and `is_last`.
fn summed_run(tile: u32, first: u32, end: u32) -> Run {
    let start = tile * SCAN_TILE;
    var run = Run(tile, start + first, min(start + min(end, SCAN_TILE), scan_params.count), 0u, 0u, false);
    for (var i = run.first; i < run.end; i++) {
        run.sum += scanned[i];
    }
    return run;
}
