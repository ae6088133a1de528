// One workgroup, in which each invocation takes a run of buckets. Takes the prefix sum of the buckets' sizes, which
// gives each bucket and each colour its range of the solver's rows.
//
// Reads the sizes of the buckets, and clears them for the next tick. Writes the starts of the buckets, and in the
// counters the start and the size of each colour and the set of colours in use.
#import common/counters
#import constraint/buckets

#buffer read_write bucket_sizes: array<u32>
#column write bucket_starts: BucketStart

const INVOCATIONS: u32 = 256u;
// An invocation takes at least this many buckets, so a small world keeps only a few invocations busy.
const MIN_RUN_LENGTH: u32 = 16u;

var<workgroup> run_totals: array<u32, INVOCATIONS>;
// The Jacobi set counts as one more colour, the last.
var<workgroup> color_starts: array<u32, UNCOLORED + 1u>;

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(local_invocation_index) invocation: u32) {
    // There are no buckets unless the tick is running. An early return would skip the barriers.
    let bucket_count = (UNCOLORED + 1u) * buckets_per_color() * count(RUNNING);
    let run_length = max((bucket_count + INVOCATIONS - 1u) / INVOCATIONS, MIN_RUN_LENGTH);
    let first = invocation * run_length;
    let end = min((invocation + 1u) * run_length, bucket_count);
    var total = 0u;
    for (var bucket = first; bucket < end; bucket++) {
        total += bucket_sizes[bucket];
    }
    run_totals[invocation] = total;
    workgroupBarrier();

    var start = 0u;
    let earlier_runs = select(0u, invocation, first < end);
    for (var earlier = 0u; earlier < earlier_runs; earlier++) {
        start += run_totals[earlier];
    }
    for (var bucket = first; bucket < end; bucket++) {
        if bucket % buckets_per_color() == 0u {
            color_starts[bucket / buckets_per_color()] = start;
        }
        set_bucket_starts(bucket, BucketStart(start, array<u32, 3>()));
        start += bucket_sizes[bucket];
        bucket_sizes[bucket] = 0u;
    }
    workgroupBarrier();

    let color = invocation;
    if color <= UNCOLORED && bucket_count > 0u {
        let color_end = select(color_starts[min(color + 1u, UNCOLORED)], count(CONSTRAINTS), color == UNCOLORED);
        let size = color_end - color_starts[color];
        set_count(COLOR_STARTS + color, color_starts[color]);
        set_count(COLOR_SIZES + color, size);
        atomicOr(&counters[USED_COLORS], u32(size > 0u) << color);
    }
}
