// One workgroup. Gives each shelf its stretch of the solver's rows, and so each colour too.

#import constraint/buckets
#import common/counters

#buffer read_write bucket_sizes: array<u32>
#column read_write bucket_starts: u32

const LANES: u32 = 256u;
var<workgroup> shares: array<u32, LANES>;
var<workgroup> color_starts: array<u32, UNCOLORED + 1u>;

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    let buckets = (UNCOLORED + 1u) * buckets_per_color() * count(RUNNING);
    // A few lanes will do for a small world.
    let each = max((buckets + LANES - 1u) / LANES, 16u);
    let end = min((lane + 1u) * each, buckets);
    var share = 0u;
    for (var shelf = lane * each; shelf < end; shelf++) {
        share += bucket_sizes[shelf];
    }
    shares[lane] = share;
    workgroupBarrier();

    var start = 0u;
    for (var earlier = 0u; earlier < select(0u, lane, lane * each < end); earlier++) {
        start += shares[earlier];
    }
    for (var shelf = lane * each; shelf < end; shelf++) {
        if shelf % buckets_per_color() == 0u {
            color_starts[shelf / buckets_per_color()] = start;
        }
        set_bucket_starts(shelf, start);
        start += bucket_sizes[shelf];
        bucket_sizes[shelf] = 0u;
    }
    workgroupBarrier();

    if lane <= UNCOLORED && buckets > 0u {
        let size = select(color_starts[min(lane + 1u, UNCOLORED)], count(CONSTRAINTS), lane == UNCOLORED) - color_starts[lane];
        set_count(COLOR_STARTS + lane, color_starts[lane]);
        set_count(COLOR_SIZES + lane, size);
        atomicOr(&counters[USED_COLORS], u32(size > 0u) << lane);
    }
}
