// Notes that a particle may push a body in this substep. That keeps the body awake, or wakes it in the next tick.
#import common/counters
#import particles/carrier

#buffer read_write claims: array<Claims>
#buffer read_write coupling_impulses: array<CouplingImpulse>
#column read_write coupled_bodies: u32

fn lean_on(slot: u32, point: vec3f, mass: f32) {
    let flags = bodies_flags(slot);
    if !has(set_params.flags, SET_PUSHES) || !has(flags, BODY_DYNAMIC) || has(flags, BODY_FROZEN | BODY_READY_TO_SLEEP) {
        return;
    }
    if has(flags, BODY_ASLEEP) {
        atomicStore(&claims[bodies_island(slot)].alarm, tick.number + 2u);
        set_count(WAKE_REQUESTED_AHEAD, 1u);
        return;
    }
    if !has(atomicOr(&claims[slot].votes, VOTE_COUPLED | VOTE_RESTLESS), VOTE_COUPLED) {
        set_coupled_bodies(take_place(COUPLED_BODIES), slot);
    }
    // The most speed that a unit impulse there can give the point is under the trace of its response.
    let inertia = inertias_at(slot);
    let lever = point - center_of(slot);
    let turning = dot(inertia.diagonal, vec3(length_squared(lever))) - dot(lever, angular_response(inertia) * lever);
    atomicAdd(&coupling_impulses[slot].load, 1u + u32(min(mass * (inertia.inverse_mass + 0.5 * turning), 1e3) * f32(LOAD_UNIT)));
}
