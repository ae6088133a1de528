// One workgroup per tile. Moves its keys and values to their places, a key a lane at a time. Lanes go in teams
// of 32. A key comes after those of its digit in earlier teams, and those of lower lanes in its own.
#import parallel/sort_tile

#buffer read values_in: array<u32>
#buffer read_write keys_out: array<u32>
#buffer read_write values_out: array<u32>

const TEAMS: u32 = SORT_DIGITS / 32u;

// By team and digit, a bit for each lane.
var<workgroup> masks: array<atomic<u32>, TEAMS * SORT_DIGITS>;
// By four teams and digit, a byte for each team.
var<workgroup> tallies: array<atomic<u32>, 2u * SORT_DIGITS>;
var<workgroup> places: array<u32, SORT_DIGITS>;

fn sum_of_bytes(words: vec2u) -> u32 {
    return dot((words * 0x01010101u) >> vec2(24u), vec2(1u));
}

@compute @workgroup_size(SORT_DIGITS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var team = 0u; team < TEAMS; team++) {
        atomicStore(&masks[team * SORT_DIGITS + lane], 0u);
    }
    atomicStore(&tallies[lane], 0u);
    atomicStore(&tallies[SORT_DIGITS + lane], 0u);
    places[lane] = histogram[lane * groups.x + group.x];

    let team = lane / 32u;
    let bit = 1u << (lane % 32u);
    let byte = 1u << (8u * (team % 4u));
    let earlier_teams = select(vec2(byte - 1u, 0u), vec2(NONE, byte - 1u), team >= 4u);
    let end = min((group.x + 1u) * SORT_TILE, sort_params.count);
    for (var first = group.x * SORT_TILE; first < end; first += SORT_DIGITS) {
        let i = min(first + lane, end - 1u);
        let has_key = first + lane < end;
        let key = keys_in[i];
        let digit = digit_of(key);
        workgroupBarrier();
        if has_key {
            atomicOr(&masks[team * SORT_DIGITS + digit], bit);
            atomicAdd(&tallies[team / 4u * SORT_DIGITS + digit], byte);
        }
        workgroupBarrier();
        let tally = vec2(atomicLoad(&tallies[digit]), atomicLoad(&tallies[SORT_DIGITS + digit]));
        let rank = sum_of_bytes(tally & earlier_teams) + countOneBits(atomicLoad(&masks[team * SORT_DIGITS + digit]) & (bit - 1u));
        let place = places[digit] + rank;
        workgroupBarrier();
        if has_key {
            keys_out[place] = key;
            values_out[place] = values_in[i];
            atomicStore(&masks[team * SORT_DIGITS + digit], 0u);
            atomicStore(&tallies[team / 4u * SORT_DIGITS + digit], 0u);
            if rank + 1u == sum_of_bytes(tally) {
                places[digit] = place + 1u;
            }
        }
    }
}
