// The list of the pieces and wholes that have changed, and whose carriers therefore have to be tested for breaking.
#import common/counters
#import types/fracture

#column read_write pieces: Piece
#column read_write pending_pieces: u32

// Lists a slot, and adds `flags` to its piece. No two invocations of a dispatch may do this for one slot.
fn mark_pending(slot: u32, flags: u32) {
    let old_flags = pieces_flags(slot);
    if !has(old_flags, PIECE_PENDING) {
        set_pending_pieces(take_place(PENDING_PIECES), slot);
    }
    set_pieces_flags(slot, old_flags | flags | PIECE_PENDING);
}
