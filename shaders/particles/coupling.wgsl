// Couples particles to the dynamic bodies that they may push in this substep.
//
// Many particles can push one body at once, and each would overshoot if it acted as though it were the only one. So
// each first adds to the body's load, which is the mass of its particles over the body's own effective mass.
// `particles/reactions` then scales each particle's correction by 1 / (1 + load).
//
// A body that sleeps has a load too, although nothing pushes it. Its contacts would otherwise stiffen as it fell
// asleep, which would throw the particles under it, and wake it again. After the substep a run with a `launch.mode` of
// one clears those loads.
#import common/wake_request
#import particles/body_state

#buffer read_write coupling_impulses: array<CouplingImpulse>
#column read_write coupled_bodies: u32
#column read dynamics: Dynamics

// One particle's load is clamped to this, to leave room in the fixed-point sum.
const MAX_PARTICLE_LOAD: f32 = 1e3;

// A load in fixed point. A ship has thousands of particles on it, each far under one unit, so a term is rounded at
// random.
fn load_units(load: f32, point: vec3f) -> u32 {
    let dither = unpack4x8unorm(hash(dot(bits_of(point), vec3(1u, 3u, 5u)))).x;
    return LOAD_STEP * u32(min(load, MAX_PARTICLE_LOAD) * f32(LOAD_UNIT) + dither);
}

// This has the response of `couple_to_body`, from the principal moments.
fn load_still_body(slot: u32, point: vec3f, mass: f32) {
    let axes = compose(bodies_rotation(slot), dynamics_principal_axes(slot));
    let lever = rotate(conjugate(axes), point - center_of_mass(slot));
    let angular_trace = dot(dynamics_inverse_moments(slot), length_squared(lever) - lever * lever);
    let load = mass * (dynamics_inverse_mass(slot) + 0.5 * angular_trace);
    atomicAdd(&coupling_impulses[slot].still_load, load_units(load, point));
}

// Notes that a particle of this mass may push a body at a point. Unless the particle is resting, that keeps the body
// awake, or wakes it in the next tick.
fn couple_to_body(slot: u32, point: vec3f, mass: f32, is_resting: bool) {
    let flags = bodies_flags(slot);
    if !has(own.flags, SET_PUSHES) || !has(flags, BODY_DYNAMIC) || has(flags, BODY_FROZEN) {
        return;
    }
    let keeps_still = has(flags, BODY_ASLEEP | BODY_READY_TO_SLEEP);
    if launch.mode == 1u {
        if keeps_still {
            atomicStore(&coupling_impulses[slot].still_load, 0u);
        }
        return;
    }
    if has(flags, BODY_ASLEEP) && !is_resting {
        // This tick's wake stage is over, so the request names the next tick, where `request_wake` would name this one.
        request_wake_in(tick.number + 2u, bodies_island(slot));
        set_count(WAKE_REQUESTED_AHEAD, 1u);
    }
    if keeps_still {
        load_still_body(slot, point, mass);
        return;
    }

    // Loading first spares all but the first few particles on a body their turn at its votes.
    let votes = VOTE_COUPLED | select(VOTE_RESTLESS, 0u, is_resting);
    if (atomicLoad(&claims[slot].votes) & votes) != votes && !has(atomicOr(&claims[slot].votes, votes), VOTE_COUPLED) {
        set_coupled_bodies(take_place(COUPLED_BODIES), slot);
    }

    // The direction of the push is not known yet. Turning adds to the point's response in the two directions across the
    // lever, so half the trace of the angular part of the response stands for any direction.
    let inertia = start_states_inertia(slot);
    let lever = point - center_of_mass(slot);
    let angular_trace =
        dot(inertia.diagonal, vec3(length_squared(lever))) - dot(lever, angular_response(inertia) * lever);
    let units = load_units(mass * (inertia.inverse_mass + 0.5 * angular_trace), point);
    // The sum is never left at zero, which would mean that the body is not coupled.
    if units > 0u {
        atomicAdd(&coupling_impulses[slot].load, units);
    } else if !has(atomicLoad(&coupling_impulses[slot].load), LOAD_MARK) {
        atomicOr(&coupling_impulses[slot].load, LOAD_MARK);
    }
}
