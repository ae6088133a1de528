// One invocation per body slot. Adds the user's force to its load, and wakes it if there is one.

#import common/wake_request
#import common/for_each
#import types/public

var<storage> public_forces: array<TalusForce>;
var<storage> bodies: array<Body>;
var<storage, read_write> loads: array<Load>;

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let given = public_forces[slot];
    let body = bodies[slot];
    // By its bits, which also sees a NaN. That freezes the body, with an event.
    let is_zero = all(((bitcast<vec3u>(given.force) | bitcast<vec3u>(given.torque)) << vec3(1u)) == vec3(0u));
    if is_zero || !has(body.flags, BODY_DYNAMIC) {
        return;
    }
    let load = loads[slot];
    loads[slot] = Load(load.force + given.force, load.torque + given.torque);
    if has(body.flags, BODY_ASLEEP) {
        request_wake(body);
    }
}
