// One invocation per bucket. Finds where it starts among the sorted particles.
#import common/counts
#import common/for_each
#import particles/grid

#buffer read buckets: array<u32>
#buffer read_write starts: array<u32>

fn item_count() -> u32 {
    return bucket_count();
}

fn run(item: u32) {
    var start = 0u;
    var length = population() + 1u;
    while length > 1u {
        let half = length / 2u;
        start += select(0u, half, buckets[start + half - 1u] < item);
        length -= half;
    }
    starts[item] = start;
}
