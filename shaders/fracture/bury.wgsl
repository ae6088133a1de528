// One invocation per active body, after the fields. If the body has just been killed, kills the pieces that it carries.
//
// Reads the body and its pieces. Writes their bodies, and adds them to the active list so that they are reported.
#import common/counters
#import common/for_counted
#import geometry/fracture
#import types/body

#column read_write listed_bodies: u32
#column read_write bodies: Body
#column read pieces: Piece

fn item_count() -> u32 {
    return count(ALL_LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let flags = bodies_flags(slot);
    if !has(flags, BODY_KILLED) || !has(flags, BODY_WHOLE | BODY_PIECE) || pieces_carrier(slot) != slot {
        return;
    }
    let breakable = breakable_at(pieces_list(slot));
    for (var number = 0u; number < breakable.piece_count; number++) {
        let piece = slot_of_piece(breakable, number);
        if piece != slot && pieces_carrier(piece) == slot {
            if !has(bodies_flags(piece), BODY_LISTED) {
                set_listed_bodies(take_place(LISTED_BODIES), piece);
            }
            set_bodies_flags(piece, BODY_PIECE | BODY_LISTED | BODY_DEAD | BODY_KILLED);
        }
    }
}
