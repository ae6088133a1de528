// What the kernels with a workgroup for each tested carrier share. Invocation i has the pieces whose numbers are i
// modulo the workgroup's size, and keeps a bit for each of those that the carrier carries:
//
//     for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
//         let number = first_piece(rest);
//     }
//
// The importing kernel supplies `run`, and `is_member(slot)`, which says whether a piece is one of the carrier's.
#import common/sizes
#import common/tick
#import geometry/fracture

#column read stress_tests: StressTest

var<private> invocation: u32;
var<private> test_index: u32;
var<private> test: StressTest;
var<private> breakable: Breakable;
var<private> own_pieces: u32;

var<workgroup> partial_sums: array<f32, GROUP_SIZE>;
var<workgroup> shared_number: f32;
var<workgroup> shared_word: u32;

fn first_piece(pieces_left: u32) -> u32 {
    return countTrailingZeros(pieces_left) * GROUP_SIZE + invocation;
}

fn find_own_pieces() {
    own_pieces = 0u;
    for (var number = invocation; number < breakable.piece_count; number += GROUP_SIZE) {
        own_pieces |= u32(is_member(slot_of_piece(breakable, number))) << (number / GROUP_SIZE);
    }
}

// Whether the carrier is a static or kinematic whole, whose anchors hold it.
fn is_held() -> bool {
    return breakable.is_held && test.carrier == breakable.whole;
}

// Gives every invocation the first one's word, in a way that may decide whether barriers are reached.
fn uniform_word(word: u32) -> u32 {
    if invocation == 0u {
        shared_word = word;
    }
    return workgroupUniformLoad(&shared_word);
}

// The sum of every invocation's value, in a fixed order, or else the greatest. Stores to columns are visible after it.
fn reduced(value: f32, takes_greatest: bool) -> f32 {
    partial_sums[invocation] = value;
    column_barrier();
    workgroupBarrier();
    if invocation == 0u {
        var result = vec4(0.0);
        for (var first = 0u; first < min(GROUP_SIZE, breakable.piece_count); first += 4u) {
            let four = vec4(
                partial_sums[first],
                partial_sums[first + 1u],
                partial_sums[first + 2u],
                partial_sums[first + 3u],
            );
            result = select(result + four, max(result, four), takes_greatest);
        }
        shared_number = select(sum4(result), greatest4(result), takes_greatest);
    }
    return workgroupUniformLoad(&shared_number);
}

fn workgroup_sum(value: f32) -> f32 {
    return reduced(value, false);
}

// No value may be negative.
fn workgroup_max(value: f32) -> f32 {
    return reduced(value, true);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let item = group.y * ROW_GROUPS + group.x;
    if item >= sizes.stress_tests {
        return;
    }
    invocation = index;
    test_index = item;
    test = stress_tests_at(item);
    breakable = breakable_at(test.list);
    run();
}
