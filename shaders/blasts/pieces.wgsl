// One invocation per shape slot. If the shape is a piece of a breakable body, pushes that piece with the blast's
// impulse on the area that it turns to the blast, less what the pieces bonded to it cover.
//
// Reads the shape, its piece and carrier, the blast and the tree. Writes what `constraint/piece_push` does.
#import blasts/blast
#import common/for_each
#import constraint/piece_push
#import geometry/fracture

// `direction` is the blast's, in the fracture's frame.
fn exposed_area(breakable: Breakable, piece: Piece, direction: vec3f) -> f32 {
    let bonds = bonds_of(breakable, piece.number);
    var area = 0.0;
    for (var index = 0u; index < face_count(breakable, piece.number); index++) {
        area += max(-dot(face_area(bonds, index), direction), 0.0);
    }
    for (var index = 0u; index < bonds.count; index++) {
        area -= select(max(-dot(bond_at(bonds, index).vector, direction), 0.0), 0.0, is_cut(piece.cuts, index));
    }
    return max(area, 0.0);
}

// Whether a point of the fracture's frame lies among the carrier's own pieces, where nothing covers them from it.
fn is_within(breakable: Breakable, carrier: u32, point: vec3f) -> bool {
    let number = piece_at_point(breakable, point);
    let bonds = bonds_of(breakable, number);
    let from_center = point - piece_center(breakable, number);
    var is_inside = pieces_carrier(slot_of_piece(breakable, number)) == carrier;
    for (var index = 0u; index < face_count(breakable, number); index++) {
        is_inside &= dot(face_area(bonds, index), from_center) < face_moment(bonds, index);
    }
    return is_inside;
}

fn run(shape_slot: u32) {
    let blast = blast_on(shape_slot);
    let shape = shapes_at(shape_slot);
    if !acts_on(blast, shape) || !has(shape.flags, SHAPE_PIECE) || has(bodies_flags(shape.body), BODY_DEAD) {
        return;
    }
    let breakable = breakable_at(pieces_list(shape.body));
    let slot = slot_of_piece(breakable, piece_of_shape(shape.flags));
    let piece = pieces_at(slot);
    let carrier = bodies_at(piece.carrier);
    let offset = rotate(carrier.rotation, piece.position) - from_origin(carrier, blast.cell, blast.offset);
    let is_out_of_action = has(carrier.flags, BODY_DEAD | BODY_DISABLED) || is_dynamic_sleeper(carrier.flags);
    if is_out_of_action || length(offset) >= blast.radius {
        return;
    }
    let direction = direction_or(offset, vec3(0.0, 1.0, 0.0));
    let into_fracture = conjugate(carrier.rotation);
    var as_exposed = piece;
    if length(offset) < breakable.size {
        let center = piece_center(breakable, piece.number) - rotate(into_fracture, offset);
        as_exposed.cuts = select(piece.cuts, vec4(NONE), is_within(breakable, piece.carrier, center));
    }
    let area = exposed_area(breakable, as_exposed, rotate(into_fracture, direction));
    if area > 0.0 {
        let impulse = area * impulse_at(blast, direction, length(offset), shape_slot, piece.carrier);
        push_piece(slot, piece, carrier, impulse);
    }
}
