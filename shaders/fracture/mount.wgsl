// One invocation per pending slot, after `fracture/stage_shapes`. Stores the new shape as if the host had uploaded it.
//
// Reads the piece and `mounted_shapes`. Writes the piece's flags, and all that `common/shape_edit` does.
#import common/for_counted
#import common/shape_edit
#import geometry/fracture

#column read pending_pieces: u32
#column read_write pieces: Piece
#column read mounted_shapes: Shape

fn item_count() -> u32 {
    return count(PENDING_PIECES);
}

fn run(item: u32) {
    let slot = pending_pieces_at(item);
    let piece = pieces_at(slot);
    if has(piece.flags, PIECE_REMOUNTS) {
        let shape = shape_of_piece(breakable_at(piece.list), piece.number);
        replace_shape(shape, mounted_shapes_at(slot), PROXY_FRESH | PROXY_EDITED, true);
        set_pieces_flags(slot, piece.flags & ~PIECE_REMOUNTS);
    }
}
