// One invocation per pending slot, as a tick starts. If the last tick gave the piece another carrier, or took the
// whole's outline away, works out its new shape. `fracture/mount` stores that.
//
// Reads the piece and its shape. Writes `mounted_shapes`.
#import common/counts
#import common/for_counted
#import geometry/fracture

#column read pending_pieces: u32
#column read pieces: Piece
#column read shapes: Shape
#column write mounted_shapes: Shape

fn item_count() -> u32 {
    return count(PENDING_PIECES);
}

fn run(item: u32) {
    let slot = pending_pieces_at(item);
    let piece = pieces_at(slot);
    if has(piece.flags, PIECE_REMOUNTS) {
        set_mounted_shapes(slot, mounted(shapes_at(shape_of_piece(breakable_at(piece.list), piece.number)), piece));
    }
}
