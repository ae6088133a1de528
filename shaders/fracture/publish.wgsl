// One workgroup per tested carrier, if anything breaks, as the last of the stage. Stores the fragments' dynamics, has
// the pieces that changed reported in this tick and remounted in the next, and clears the loads. A carrier that has
// lost bonds is tested again in the next tick, so that a collapse goes on.
//
// Reads the fragments and `fragment_dynamics`. Writes the dynamics, the active list, the pending list and the loads.
#import common/pending_pieces
#import fracture/verdict
#import fracture/workgroup

#buffer read fragments: array<Fragment>
#column read_write bodies: Body
#column read_write listed_bodies: u32
#column read fragment_dynamics: Dynamics
#column write dynamics: Dynamics

fn is_member(slot: u32) -> bool {
    return fragments[slot].tested_in == tick_stamp() && fragments[slot].test == test_index;
}

fn list_body(slot: u32) {
    if !has(bodies_flags(slot), BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
        set_bodies_flags(slot, bodies_flags(slot) | BODY_LISTED);
    }
}

fn publish_piece(slot: u32) {
    let flags = bodies_flags(slot);
    if fragments[slot].root == slot && !has(flags, BODY_DEAD) {
        set_dynamics(fragments[slot].carrier, fragment_dynamics_at(fragments[slot].carrier));
    }
    if has(pieces_flags(slot), PIECE_REMOUNTS) {
        mark_pending(slot, 0u);
    }
    if pieces_carrier(slot) != test.carrier || has(flags, BODY_DEBRIS | BODY_KILLED) {
        list_body(slot);
    }
}

fn run() {
    let verdict = uniform_word(verdict_of(test.carrier));
    if verdict == 0u {
        return;
    }
    find_own_pieces();
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let slot = slot_of_piece(breakable, first_piece(rest));
        clear_piece_load(slot);
        if has(verdict, VERDICT_DIVIDED) {
            publish_piece(slot);
        }
    }
    column_barrier();
    if invocation == 0u {
        mark_pending(test.carrier, select(0u, PIECE_DAMAGED, has(verdict, VERDICT_CUT | VERDICT_DIVIDED)));
        if has(verdict, VERDICT_DIVIDED) && !is_held() {
            list_body(test.carrier);
        }
        clear_carrier_load(test.carrier);
    }
}
