// One invocation per active body, after the edits. Tells each new piece's body which body carries it, and has the
// carrier of an edited piece woken.
//
// Reads the body, its load and its piece. Writes `Body::island`, and wake requests.
#import common/for_counted
#import common/wake_request
#import types/fracture

#column read listed_bodies: u32
#column read_write bodies: Body
#column read pieces: Piece
#column read loads: Load

fn item_count() -> u32 {
    return count(ALL_LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let flags = bodies_flags(slot);
    if !has(flags, BODY_CARRIED) {
        return;
    }
    set_bodies_island(slot, pieces_carrier(slot));
    let carrier = bodies_at(pieces_carrier(slot));
    let is_pushed = any(loads_force(slot) != vec3(0.0)) || any(loads_torque(slot) != vec3(0.0));
    let is_disturbed = has(flags, BODY_EXPIRED) || is_pushed;
    if is_disturbed && is_dynamic_sleeper(carrier.flags) {
        request_wake(carrier);
    }
}
