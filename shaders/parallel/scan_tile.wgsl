// An exclusive prefix sum, a tile to a workgroup. Each lane sums a short run by itself, so that only the
// lanes' totals go through workgroup memory, in two steps.

struct ScanParams {
    count: u32,
}

var<uniform> scan_params: ScanParams;
var<storage, read_write> scanned: array<u32>;
var<storage, read_write> tile_sums: array<u32>;

const RUN: u32 = SCAN_TILE / SCAN_LANES;
const ROW: u32 = 16u;

var<workgroup> lane_sums: array<u32, SCAN_LANES>;
var<workgroup> row_sums: array<u32, SCAN_LANES / ROW>;

fn run_of(tile: u32, lane: u32) -> vec2u {
    let first = tile * SCAN_TILE + lane * RUN;
    return vec2(first, min(first + RUN, scan_params.count));
}

// The sum of the tile before this lane's run, and up to its end.
fn sums_around(run: vec2u, lane: u32) -> vec2u {
    var own = 0u;
    for (var i = run.x; i < run.y; i++) {
        own += scanned[i];
    }
    lane_sums[lane] = own;
    workgroupBarrier();

    var before = 0u;
    for (var other = lane - lane % ROW; other < lane; other++) {
        before += lane_sums[other];
    }
    if lane % ROW == ROW - 1u {
        row_sums[lane / ROW] = before + own;
    }
    workgroupBarrier();

    for (var row = 0u; row < lane / ROW; row++) {
        before += row_sums[row];
    }
    return vec2(before, before + own);
}
