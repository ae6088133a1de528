// One invocation per pending slot, after the solver. Has the slot's carrier tested, unless it has no bond to break.
//
// Reads the body and the piece. Writes the piece's flags, the carrier's verdict and the list of loaded carriers.
#import common/for_counted
#import fracture/nominate

#column read pending_pieces: u32
#column read bodies: Body
#column read_write pieces: Piece

fn item_count() -> u32 {
    return count(PENDING_PIECES);
}

fn run(item: u32) {
    let slot = pending_pieces_at(item);
    let piece = pieces_at(slot);
    set_pieces_flags(slot, piece.flags & ~(PIECE_PENDING | PIECE_FALLS_APART));
    // The slot may have lost its body since it was listed.
    let is_alive = is_breakable(bodies_flags(slot)) && !has(bodies_flags(slot), BODY_DEAD);
    let falls_apart = has(piece.flags, PIECE_DOOMED | PIECE_FALLS_APART);
    if is_alive && (falls_apart || pieces_safe_force(piece.carrier) < FAR) {
        add_verdict(piece.carrier, VERDICT_FORCED | select(0u, VERDICT_FALLS_APART, falls_apart));
        nominate(piece.carrier);
    } else {
        piece_loads[slot].push = vec3(0.0);
    }
}
