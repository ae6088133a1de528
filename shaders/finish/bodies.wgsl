// One invocation per active body, at the end of the tick. Moves the body to where the solver took it, caps its
// velocity, and updates the timer that says for how long it has been slow. Freezes a body whose motion is not finite
// or would take it out of the world, and puts an idle kinematic body to sleep.
//
// Reads the body, its motion, its dynamics and its start state. Writes the body, its motion and its storeys.
// `common/end_of_tick` then reports the body, and keeps it in the active list if it is awake.
#import common/end_of_tick
#import common/for_each
#import common/speed
#import common/position
#import common/rest

#column read dynamics: Dynamics
#column read start_states: StartState
#column read_write motions: Motion

// A body that has turned by more than this many radians in the tick has its rotational energy checked.
const LARGE_TURN: f32 = 0.1;
// The check multiplies the allowed energy by this factor, so that rounding alone does not brake a body.
const ENERGY_TOLERANCE: f32 = 1.0001;

// A kinematic body is an island of its own. It sleeps after a whole tick with no motion and no edit that wakes it, or
// at once if it is still and has been asked to sleep.
fn is_idle_kinematic(body: Body, motion: Motion) -> bool {
    let is_still = all(motion.linear == vec3(0.0)) && all(motion.angular == vec3(0.0));
    let may_sleep = is_awake(body.flags) && !has(body.flags, BODY_NEVER_SLEEPS | BODY_DYNAMIC) && tick.may_sleep == 1u;
    return may_sleep && is_still && (body.rest_time > 0.0 || has(body.flags, BODY_READY_TO_SLEEP));
}

// Rotational kinetic energy, up to a factor that is constant for the body.
fn rotational_energy(spin: vec3f, rotation: vec4f, properties: Dynamics) -> f32 {
    let local_spin = rotate(conjugate(compose(rotation, properties.principal_axes)), spin);
    let moments = largest(properties.inverse_moments) / max(properties.inverse_moments, vec3(TINY));
    return dot(local_spin * local_spin, moments);
}

// The solver uses a body's inertia as it was when the tick began. A spin about the old long axis of a thin body took
// little energy, but holds much more once the body has turned far. So the spin is scaled down to the energy that it had
// at the old rotation, or to the energy that the body began the tick with if that is more.
fn energy_limited_spin(spin: vec3f, rotation: vec4f, start: StartState, properties: Dynamics) -> vec3f {
    let start_energy = rotational_energy(start.angular, start.rotation, properties);
    let allowed_energy = max(start_energy, rotational_energy(spin, start.rotation, properties));
    let energy = rotational_energy(spin, rotation, properties);
    return spin * sqrt(min(ENERGY_TOLERANCE * allowed_energy / max(energy, TINY), 1.0));
}

fn motions_differ(a: Motion, b: Motion) -> bool {
    let same_velocity = (a.linear == b.linear) & (a.angular == b.angular);
    let same_displacement = (a.delta_position == b.delta_position) & (a.delta_angle == b.delta_angle);
    return !all(same_velocity & same_displacement);
}

// A count of storeys climbs down a stack by one in each tick. A stack that has just been placed would sink meanwhile,
// so there the bodies above are counted one by one.
fn storeys_on(slot: u32, was_placed: bool) -> u32 {
    var above = atomicLoad(&claims[slot].above);
    if !was_placed {
        return above / ONE_STOREY;
    }
    var storeys = 0u;
    while above != 0u && storeys < MAX_STOREYS {
        storeys++;
        above = atomicLoad(&claims[above % ONE_STOREY].above);
    }
    return storeys;
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    var body = bodies_at(slot);
    let solved = motions_at(slot);
    var motion = solved;
    let properties = dynamics_at(slot);

    // The solver moved the centre of mass, and the origin swings round that. `solve/finalize` has already given the
    // body its new rotation.
    let arm = rotate(body.rotation, properties.center);
    let is_valid = is_finite(motion.linear) && is_finite(motion.angular)
        && is_finite(motion.delta_position) && is_finite(motion.delta_angle);
    if !is_valid || !displace(&body, motion.delta_position + (body.arm - arm)) {
        body.flags |= BODY_FROZEN;
        motion = Motion();
    }
    body.arm = arm;

    if has(body.flags, BODY_DYNAMIC) {
        motion.linear = clamp_length(motion.linear, min(properties.max_speed, tick.max_speed));
        motion.angular = clamp_length(motion.angular, spin_cap(properties));
        // A positive limit means that the body is squeezed: see `solve/squeeze`.
        if motion.speed_limit > 0.0 {
            // This spin lets the body roll at the speed limit on a radius as small as half its reach.
            let rolling_spin = 2.0 * motion.speed_limit / max(properties.reach, TINY);
            let spin_limit = max(rolling_spin, length(start_states_at(slot).angular));
            motion.linear = clamp_length(motion.linear, motion.speed_limit);
            motion.angular = clamp_length(motion.angular, spin_limit);
        }
        if length(motion.delta_angle) > LARGE_TURN {
            motion.angular = energy_limited_spin(motion.angular, body.rotation, start_states_at(slot), properties);
        }
    }
    // A velocity that led to a target pose ends with the tick.
    if has(body.flags, BODY_HAS_TARGET) {
        motion.linear = vec3(0.0);
        motion.angular = vec3(0.0);
    }

    if is_idle_kinematic(body, motion) {
        body.flags |= BODY_ASLEEP | BODY_SLEPT;
        body.island = slot;
    }
    // A kinematic body's timer runs at any speed, so it measures the time since an edit last woke the body.
    let timer_runs = is_slow(motion, properties) || has(body.flags, BODY_KINEMATIC);
    body.rest_time = select(0.0, body.rest_time + tick.dt, timer_runs);
    if has(body.flags, BODY_ASLEEP) {
        motion = Motion();
    }
    // Most motions are as the solver left them, and need no store.
    if !is_valid || motions_differ(motion, solved) {
        set_motions(slot, motion);
    }
    let was_placed = has(body.flags, BODY_TELEPORTED) || atomicLoad(&claims[slot].storeys) == 0u;
    atomicStore(&claims[slot].storeys, min(storeys_on(slot, was_placed) + 1u, MAX_STOREYS));
    end_tick(slot, body, motion, BODY_OF_ONE_TICK);
}
