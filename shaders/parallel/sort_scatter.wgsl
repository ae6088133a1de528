// One workgroup per tile. It reads the tile's keys and values and the scanned `histogram`, and writes them to their
// sorted places in `keys_out` and `values_out`.
//
// The workgroup goes through its tile in steps, with one key for each invocation. For the sort to be stable, each key
// needs its rank among the step's keys of the same digit. The invocations form eight teams of 32, so that a word has a
// bit for each member. A key's rank is the number of such keys in earlier teams, plus that in earlier members of its
// own.
#import parallel/sort_tile

#buffer read values_in: array<u32>
#buffer read_write keys_out: array<u32>
#buffer read_write values_out: array<u32>

const TEAM_SIZE: u32 = 32u;
const TEAMS: u32 = SORT_DIGITS / TEAM_SIZE;
// A team's count of a digit takes a byte, so two words hold the counts of all the teams.
const TEAMS_PER_WORD: u32 = 4u;

// For each team and digit, this has a bit for each member whose key has that digit.
var<workgroup> member_masks: array<atomic<u32>, TEAMS * SORT_DIGITS>;
// For each four teams and each digit, this has a byte for each team that counts those members.
var<workgroup> team_counts: array<atomic<u32>, 2u * SORT_DIGITS>;
// For each digit, this is where its next key goes.
var<workgroup> next_places: array<u32, SORT_DIGITS>;

// The multiplication adds up the four bytes of a word in its top byte.
fn sum_of_bytes(words: vec2u) -> u32 {
    return dot((words * 0x01010101u) >> vec2(24u), vec2(1u));
}

@compute @workgroup_size(SORT_DIGITS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    // To begin with, each invocation sets up the entries of the digit that equals its index.
    for (var team = 0u; team < TEAMS; team++) {
        atomicStore(&member_masks[team * SORT_DIGITS + thread], 0u);
    }
    atomicStore(&team_counts[thread], 0u);
    atomicStore(&team_counts[SORT_DIGITS + thread], 0u);
    next_places[thread] = histogram[thread * groups.x + group.x];

    let team = thread / TEAM_SIZE;
    let member_bit = 1u << (thread % TEAM_SIZE);
    let one_in_team_byte = 1u << (8u * (team % TEAMS_PER_WORD));
    let lower_bytes = one_in_team_byte - 1u;
    let earlier_teams = select(vec2(lower_bytes, 0u), vec2(0xffffffffu, lower_bytes), team >= TEAMS_PER_WORD);
    let end = min((group.x + 1u) * SORT_TILE, sort_params.count);
    for (var first = group.x * SORT_TILE; first < end; first += SORT_DIGITS) {
        let i = min(first + thread, end - 1u);
        let has_key = first + thread < end;
        let key = keys_in[i];
        let digit = digit_of(key);
        let mask_index = team * SORT_DIGITS + digit;
        let count_index = team / TEAMS_PER_WORD * SORT_DIGITS + digit;
        workgroupBarrier();
        if has_key {
            atomicOr(&member_masks[mask_index], member_bit);
            atomicAdd(&team_counts[count_index], one_in_team_byte);
        }
        workgroupBarrier();
        let digit_counts = vec2(atomicLoad(&team_counts[digit]), atomicLoad(&team_counts[SORT_DIGITS + digit]));
        let in_earlier_teams = sum_of_bytes(digit_counts & earlier_teams);
        let rank = in_earlier_teams + countOneBits(atomicLoad(&member_masks[mask_index]) & (member_bit - 1u));
        let place = next_places[digit] + rank;
        workgroupBarrier();
        if has_key {
            keys_out[place] = key;
            values_out[place] = values_in[i];
            // The entries are cleared for the next step, and the digit's last key moves its place on.
            atomicStore(&member_masks[mask_index], 0u);
            atomicStore(&team_counts[count_index], 0u);
            if rank + 1u == sum_of_bytes(digit_counts) {
                next_places[digit] = place + 1u;
            }
        }
    }
}
