// Notes that a particle may push a body in this substep. That keeps the body awake, or wakes it in the next tick.
#import common/counters
#import particles/carrier

var<storage, read_write> claims: array<Claims>;
var<storage, read_write> splashes: array<Splash>;
var<storage, read_write> splashed_bodies: array<u32>;

fn lean_on(slot: u32, point: vec3f, mass: f32) {
    let flags = bodies[slot].flags;
    if !has(medium.flags, MEDIUM_PUSHES) || !has(flags, BODY_DYNAMIC) || has(flags, BODY_FROZEN | BODY_DROWSY) {
        return;
    }
    if has(flags, BODY_ASLEEP) {
        atomicStore(&claims[bodies[slot].island].alarm, tick.number + 2u);
        set_count(ALARMED_AHEAD, 1u);
        return;
    }
    if !has(atomicOr(&claims[slot].votes, VOTE_SPLASHED | VOTE_RESTLESS), VOTE_SPLASHED) {
        splashed_bodies[take_place(SPLASHED_BODIES)] = slot;
    }
    // The most speed that a unit impulse there can give the point is under the trace of its response.
    let inertia = inertias_at(slot);
    let lever = point - center_of(slot);
    let turning = dot(inertia.diagonal, vec3(length_squared(lever))) - dot(lever, angular_response(inertia) * lever);
    atomicAdd(&splashes[slot].load, 1u + u32(min(mass * (inertia.inverse_mass + 0.5 * turning), 1e3) * f32(LOAD_UNIT)));
}
