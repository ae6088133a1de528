// Applies the forces that the user's compute passes wrote. One invocation is a body slot: it reads the slot's public
// force and the body, and writes the body's load with that force added, and a wake request if the body sleeps.

#import common/wake_request
#import common/for_each
#import types/public

#column read public_forces: TalusForce
#column read bodies: Body
#column read_write loads: Load

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let applied = public_forces_at(slot);
    let body = bodies_at(slot);
    // The test looks at the bits, without the sign, so that a NaN counts as a force. A NaN freezes the body, with an
    // event.
    let is_zero = all(((bitcast<vec3u>(applied.force) | bitcast<vec3u>(applied.torque)) << vec3(1u)) == vec3(0u));
    if is_zero || !has(body.flags, BODY_DYNAMIC) {
        return;
    }
    let load = loads_at(slot);
    set_loads(slot, Load(load.force + applied.force, load.torque + applied.torque));
    if has(body.flags, BODY_ASLEEP) {
        request_wake(body);
    }
}
