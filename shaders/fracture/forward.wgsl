// One invocation per active body, once the edits' islands have woken. Passes on what edits have done to a piece: a push
// goes to its carrier, and a piece that has expired is marked to be cut loose.
//
// Reads the body, its load and its carrier. Writes the piece, the pending list and what `constraint/piece_push` does.
#import common/for_counted
#import constraint/piece_push

#column read listed_bodies: u32
#column read bodies: Body
#column read loads: Load

fn item_count() -> u32 {
    return count(ALL_LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let flags = bodies_flags(slot);
    if !has(flags, BODY_PIECE) || has(flags, BODY_DEAD) {
        return;
    }
    let force = loads_force(slot);
    if has(flags, BODY_CARRIED) && any(force != vec3(0.0)) && is_finite(force) {
        push_piece(slot, pieces_at(slot), bodies_at(pieces_carrier(slot)), force * tick.dt);
    }
    let torque = loads_torque(slot);
    if has(flags, BODY_CARRIED) && any(torque != vec3(0.0)) && is_finite(torque) {
        twist_carrier(pieces_carrier(slot), bodies_at(pieces_carrier(slot)), torque * tick.dt);
    }
    if has(flags, BODY_EXPIRED) {
        mark_pending(slot, PIECE_DOOMED);
    }
}
