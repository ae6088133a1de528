// One pass of a stable radix sort, over byte `launch.index` of the keys. A workgroup has a tile of keys
// and a lane for each digit.
#import types/tick

struct SortParams {
    count: u32,
}

#uniform launch: Launch
#uniform sort_params: SortParams
#buffer read keys_in: array<u32>
// By digit and then by tile, so that its prefix sum is where each tile's keys of each digit go.
#buffer read_write histogram: array<u32>

fn digit_of(key: u32) -> u32 {
    return extractBits(key, 8u * launch.index, 8u);
}
