// One invocation per projectile, after the edits and the fields. Removes one that is stuck in a shape which has gone,
// or which has become another in this tick. One in a body that breaks stays with its piece.
//
// Reads the projectile, and that shape's proxy and body. Writes the projectile and its body, and the active list.
#import geometry/fracture
#import projectiles/roster
#import types/shape

#column read proxies: Proxy
#column read pieces: Piece

// A whole loses its outline when it first breaks.
fn move_to_piece(slot: u32) {
    let outline = projectiles[slot].shape;
    let breakable = breakable_at(pieces_list(shapes_body(outline)));
    let point = projectiles[slot].position + shapes_inner_center(outline);
    let number = piece_at_point(breakable, point);
    projectiles[slot].shape = shape_of_piece(breakable, number);
    projectiles[slot].position = point - piece_center(breakable, number);
}

fn run(item: u32) {
    let slot = roster[item].body;
    let flags = bodies_flags(slot);
    if !has(flags, BODY_STUCK) {
        return;
    }
    if shapes_kind(projectiles[slot].shape) == SHAPE_NONE && has(shapes_flags(projectiles[slot].shape), SHAPE_OUTLINE) {
        move_to_piece(slot);
    }
    // A piece's shape is also fresh when it changes its carrier, but then that body is not new.
    let shape = projectiles[slot].shape;
    let host_flags = bodies_flags(shapes_body(shape));
    let is_remounted = has(shapes_flags(shape), SHAPE_PIECE) && has(pieces_flags(shapes_body(shape)), PIECE_MOUNTED)
        && !has(host_flags, BODY_TELEPORTED | BODY_DISABLED);
    if (has(proxies_flags(shape), PROXY_FRESH) && !is_remounted) || has(host_flags, BODY_DEAD) {
        remove(slot, flags);
    }
}
