// One workgroup per tested carrier, once its bonds have been cut. Finds the fragments that are left, how each moves,
// and which body is to carry it. A static or kinematic whole keeps what is anchored, and a dynamic one keeps its
// heaviest fragment, or the heaviest that a joint holds. Any other fragment goes to its first piece. With a
// `launch.index` of one this is done again for the carriers that have turned out to be tangled.
//
// Reads the pieces and their loads. Writes `fragments`, and the carrier's verdict and the speed at stake.
#import fracture/response

// The greatest rank of any fragment.
var<workgroup> heaviest: atomic<u32>;

// The bits of a fragment's mass, with the number of its first piece in place of the lowest. The highest is set if a
// joint holds on to the piece in `slot`.
fn rank_of_fragment(slot: u32, root: u32) -> u32 {
    let mass_bits = bitcast<u32>(1.0 / fragments[slot_of_piece(breakable, root)].inverse_mass);
    let is_joined = atomicLoad(&piece_loads[slot].joined_in) == tick_stamp();
    return (u32(is_joined) << 31u) | (mass_bits & ~(MAX_FRACTURE_PIECES - 1u)) | root;
}

fn run() {
    let verdict = uniform_word(verdict_of(test.carrier));
    if verdict == 0u || (launch.index == 1u && !has(verdict, VERDICT_TANGLED)) {
        return;
    }
    is_tangled = has(verdict, VERDICT_TANGLED);
    find_own_pieces();
    atomicStore(&heaviest, 0u);
    find_fragments();
    describe_fragments(true);
    var own_fragments = 0.0;
    var own_speed = 0.0;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let number = first_piece(rest);
        let slot = slot_of_piece(breakable, number);
        let label = label_of(number);
        fragments[slot].root = select(slot_of_piece(breakable, max(label, 1u) - 1u), NONE, label == GROUND);
        own_speed = max(own_speed, length(push_on(number, slot)) / piece_mass(breakable, number));
        fragments[slot].carrier = slot;
        fragments[slot].tested_in = tick_stamp();
        fragments[slot].test = test_index;
        if has(pieces_flags(slot), PIECE_DOOMED) {
            // To lose a piece is to come apart, even if nothing else is left.
            own_fragments += 2.0;
        } else if label != GROUND {
            own_fragments += f32(is_root(number));
            atomicMax(&heaviest, rank_of_fragment(slot, label - 1u));
        }
    }
    let is_divided = workgroup_sum(own_fragments) + f32(is_held()) > 1.0;
    let pushed_speed = workgroup_max(own_speed);
    if invocation != 0u {
        return;
    }
    atomicMax(&piece_loads[test.carrier].speed_at_stake, bitcast<u32>(pushed_speed));
    let kept = atomicLoad(&heaviest);
    if test.carrier == breakable.whole && !is_held() && kept != 0u {
        fragments[slot_of_piece(breakable, kept % MAX_FRACTURE_PIECES)].carrier = test.carrier;
    }
    add_verdict(test.carrier, select(0u, VERDICT_DIVIDED, is_divided));
}
