// One invocation per body slot, if any alarm has sounded. Wakes and lists the sleepers that it is for.
#import common/wake_request
#import common/for_counted

var<storage, read_write> bodies: array<Body>;
var<storage, read_write> listed_bodies: array<u32>;

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let body = bodies[slot];
    if !has(body.flags, BODY_ASLEEP) || !is_wake_requested(body) {
        return;
    }
    if !has(body.flags, BODY_LISTED) {
        listed_bodies[take_place(LISTED_BODIES)] = slot;
    }
    bodies[slot].flags = (body.flags & ~BODY_ASLEEP) | BODY_LISTED | BODY_WOKE;
    bodies[slot].rest = 0.0;
}
