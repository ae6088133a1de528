// One invocation per candidate, if any island has been asked to wake. Wakes a body that sleeps in such an island.
//
// Reads the body and its island's wake request. Writes the body's flags, zeroes its rest time, and adds the body to the
// active list.
#import common/wake_request
#import wake/candidates

#column read_write bodies: Body
#column read_write listed_bodies: u32

fn item_count() -> u32 {
    return count(ALL_BODIES);
}

fn run(place: u32) {
    let slot = candidate(place, RESTING_BODY);
    if slot == NONE {
        return;
    }
    let body = bodies_at(slot);
    if !has(body.flags, BODY_ASLEEP) || !is_wake_requested(body) || !is_first_to_wake(RESTING_BODY, slot) {
        return;
    }
    if !has(body.flags, BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
    }
    set_bodies_flags(slot, (body.flags & ~BODY_ASLEEP) | BODY_LISTED | BODY_WOKE);
    set_bodies_rest_time(slot, 0.0);
}
