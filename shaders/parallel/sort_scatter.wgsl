// One workgroup per tile. Moves its keys and values to their places, a key a lane at a time. Each lane
// sets its own bit in its digit's mask, and the bits below that one are the keys that go before it.
#import parallel/sort_tile

var<storage> values_in: array<u32>;
var<storage, read_write> keys_out: array<u32>;
var<storage, read_write> values_out: array<u32>;

const MASK_WORDS: u32 = SORT_DIGITS / 32u;

var<workgroup> masks: array<atomic<u32>, SORT_DIGITS * MASK_WORDS>;
var<workgroup> places: array<u32, SORT_DIGITS>;

// Clears a digit's mask, and returns how many bits it had.
fn drain(digit: u32) -> u32 {
    var bits = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
        bits += countOneBits(atomicExchange(&masks[word * SORT_DIGITS + digit], 0u));
    }
    return bits;
}

fn rank_of(digit: u32, lane: u32) -> u32 {
    var rank = countOneBits(atomicLoad(&masks[lane / 32u * SORT_DIGITS + digit]) & ((1u << (lane % 32u)) - 1u));
    for (var word = 0u; word < lane / 32u; word++) {
        rank += countOneBits(atomicLoad(&masks[word * SORT_DIGITS + digit]));
    }
    return rank;
}

@compute @workgroup_size(SORT_DIGITS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    drain(lane);
    places[lane] = histogram[lane * groups.x + group.x];
    let end = min((group.x + 1u) * SORT_TILE, sort_params.count);
    for (var first = group.x * SORT_TILE; first < end; first += SORT_DIGITS) {
        let i = min(first + lane, end - 1u);
        let has_key = first + lane < end;
        let key = keys_in[i];
        let digit = digit_of(key);
        workgroupBarrier();
        if has_key {
            atomicOr(&masks[lane / 32u * SORT_DIGITS + digit], 1u << (lane % 32u));
        }
        workgroupBarrier();
        if has_key {
            let place = places[digit] + rank_of(digit, lane);
            keys_out[place] = key;
            values_out[place] = values_in[i];
        }
        workgroupBarrier();
        places[lane] += drain(lane);
    }
}
