// One invocation per edit, after `edits/bodies`, in a world with breakable bodies. The invocation of each such body's
// first edit applies the pushes that have a point. On a carrier, one loads the piece that is there. On a piece that is
// carried, `fracture/forward` passes the push itself on, and this adds its moment about the piece's centre.
//
// Reads the edits, the body and its pieces. Writes what `constraint/piece_push` does.
#import common/for_each
#import common/position
#import constraint/piece_push
#import geometry/fracture

#buffer read edits: array<Edit>
#column read bodies: Body

fn item_count() -> u32 {
    return arrayLength(&edits);
}

// The slot of the carrier's own piece that is nearest to a point of its frame, or NONE if it has none.
fn piece_near(carrier: u32, point: vec3f) -> u32 {
    let breakable = breakable_at(pieces_list(carrier));
    let in_fracture = point + origin_of_frame(breakable, pieces_number(carrier));
    var nearest = NONE;
    var least = FAR;
    for (var number = 0u; number < breakable.piece_count; number++) {
        let slot = slot_of_piece(breakable, number);
        let score = distance_from_site(breakable, number, in_fracture);
        if score < least && pieces_carrier(slot) == carrier && !has(bodies_flags(slot), BODY_DEAD) {
            nearest = slot;
            least = score;
        }
    }
    return nearest;
}

fn push_at_point(edit: Edit) {
    let impulse = edit.vector.xyz * select(tick.dt, 1.0, edit_kind(edit) == EDIT_IMPULSE);
    let carrier_slot = pieces_carrier(edit.body);
    let carrier = bodies_at(carrier_slot);
    let point = from_origin(carrier, edit.cell, edit.offset);
    var slot = edit.body;
    if carrier_slot == edit.body {
        slot = piece_near(carrier_slot, rotate(conjugate(carrier.rotation), point));
        if slot == NONE {
            return;
        }
        push_piece(slot, pieces_at(slot), carrier, impulse);
    }
    twist_carrier(carrier_slot, carrier, cross(point - rotate(carrier.rotation, pieces_position(slot)), impulse));
}

fn run(first: u32) {
    let slot = edits[first].body;
    let flags = bodies_flags(slot);
    if (first > 0u && edits[first - 1u].body == slot) || !has(flags, BODY_WHOLE | BODY_PIECE) || has(flags, BODY_DEAD) {
        return;
    }
    var end = first;
    while end < item_count() && edits[end].body == slot {
        end++;
    }
    // Going backward finds the edits that cancel earlier ones first.
    var takes_forces = true;
    for (; end > first && edit_kind(edits[end - 1u]) != EDIT_RESET; end--) {
        let edit = edits[end - 1u];
        let kind = edit_kind(edit);
        takes_forces &= kind != EDIT_CLEAR_LOAD;
        let is_push = kind == EDIT_IMPULSE || (kind == EDIT_FORCE && takes_forces);
        if is_push && (edit.kind >> EDIT_KIND_BITS) == EDIT_AT_POINT {
            push_at_point(edit);
        }
    }
}
