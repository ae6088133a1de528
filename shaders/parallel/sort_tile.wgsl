// One pass of a stable radix sort, whose digit is byte `launch.index` of each key.
//
// `parallel/sort_count` counts the digits in each tile of SORT_TILE keys. The host has the counts scanned, and then
// `parallel/sort_scatter` moves the keys. In both kernels a workgroup has one tile, and an invocation for each digit.
#import types/tick

struct SortParams {
    count: u32,
}

const DIGIT_BITS: u32 = 8u;

#uniform launch: Launch
#uniform sort_params: SortParams
#buffer read keys_in: array<u32>
// The counts are ordered by digit and then by tile, so their prefix sum is where each tile's keys of each digit go.
#buffer read_write histogram: array<u32>

fn digit_of(key: u32) -> u32 {
    return extractBits(key, DIGIT_BITS * launch.index, DIGIT_BITS);
}
