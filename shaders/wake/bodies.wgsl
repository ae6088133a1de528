// One invocation per body slot, if any island has been asked to wake. Wakes the body if it sleeps in such an island.
//
// Reads the body and its island's wake request. Writes the body's flags, zeroes its rest time, and adds the body to the
// active list.
#import common/wake_request
#import common/for_counted

#column read_write bodies: Body
#column read_write listed_bodies: u32

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let body = bodies_at(slot);
    if !has(body.flags, BODY_ASLEEP) || !is_wake_requested(body) {
        return;
    }
    if !has(body.flags, BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
    }
    set_bodies_flags(slot, (body.flags & ~BODY_ASLEEP) | BODY_LISTED | BODY_WOKE);
    set_bodies_rest_time(slot, 0.0);
}
