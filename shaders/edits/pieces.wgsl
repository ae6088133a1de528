// One invocation per new piece or whole, before the shapes are stored.
//
// Reads the upload. Writes the piece, and lists a whole that has to be tested in its first tick.
#import common/for_each
#import common/pending_pieces

#buffer read piece_writes: array<PieceWrite>

fn item_count() -> u32 {
    return arrayLength(&piece_writes);
}

fn run(item: u32) {
    let write = piece_writes[item];
    set_pieces(write.slot, write.piece);
    if has(write.piece.flags, PIECE_PENDING) {
        set_pending_pieces(take_place(PENDING_PIECES), write.slot);
    }
}
