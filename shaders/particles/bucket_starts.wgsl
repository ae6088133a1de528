// One invocation per bucket of the grid, after the sort. Reads the sorted keys, and writes the rank at which the bucket
// starts, which is the number of keys below it. A binary search finds that.
#import common/counts
#import common/for_each
#import particles/grid

// The bucket of each particle, in ascending order.
#buffer read buckets: array<u32>
#buffer read_write bucket_ranks: array<u32>

fn item_count() -> u32 {
    return bucket_count();
}

fn run(bucket: u32) {
    // The answer is one of the `remaining` ranks from `start` on. It is the population if every key is lower.
    var start = 0u;
    var remaining = population() + 1u;
    while remaining > 1u {
        let half = remaining / 2u;
        start += select(0u, half, buckets[start + half - 1u] < bucket);
        remaining -= half;
    }
    bucket_ranks[bucket] = start;
}
