// One invocation per listed body. Moves it to where the solver took it, reports it, and keeps it listed if it is awake.
#import common/end_of_tick
#import common/for_each
#import common/speed
#import common/position
#import common/rest

#column read dynamics: Dynamics
#column read start_states: StartState
#column read_write motions: Motion

// In radians a tick.
const FAR_TURN: f32 = 0.1;

// A kinematic body is an island of its own. It sleeps after a whole tick with no edit and no motion.
fn is_parked(body: Body, motion: Motion) -> bool {
    let is_still = all(motion.linear == vec3(0.0)) && all(motion.angular == vec3(0.0));
    let is_free = is_awake(body.flags) && !has(body.flags, BODY_NEVER_SLEEPS | BODY_DYNAMIC) && tick.may_sleep == 1u;
    return is_free && is_still && (body.rest > 0.0 || has(body.flags, BODY_READY_TO_SLEEP));
}

// In proportion to it.
fn energy_of(spin: vec3f, rotation: vec4f, d: Dynamics) -> f32 {
    let own = rotate(conjugate(compose(rotation, d.principal_axes)), spin);
    return dot(own * own, largest(d.inverse_moments) / max(d.inverse_moments, vec3(TINY)));
}

// The solver weighs a body as it lay when the tick began. A thin one that has turned far since then must
// not keep a spin that was cheap about its old long axis, and is dear now.
fn affordable(spin: vec3f, rotation: vec4f, start: StartState, d: Dynamics) -> vec3f {
    let paid = max(energy_of(start.angular, start.rotation, d), energy_of(spin, start.rotation, d));
    return spin * sqrt(min(1.0001 * paid / max(energy_of(spin, rotation, d), TINY), 1.0));
}

fn differ(a: Motion, b: Motion) -> bool {
    return !all((a.linear == b.linear) & (a.angular == b.angular) & (a.shift == b.shift) & (a.turn == b.turn));
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    var body = bodies_at(slot);
    let solved = motions_at(slot);
    var motion = solved;
    let d = dynamics_at(slot);

    // The solver moved the centre of mass, and the origin swings round that.
    let arm = rotate(body.rotation, d.center);
    let is_sound = is_finite(motion.linear) && is_finite(motion.angular) && is_finite(motion.shift) && is_finite(motion.turn);
    if !is_sound || !displace(&body, motion.shift + (body.arm - arm)) {
        body.flags |= BODY_FROZEN;
        motion = Motion();
    }
    body.arm = arm;
    if has(body.flags, BODY_DYNAMIC) {
        motion.linear = clamp_length(motion.linear, min(d.max_speed, tick.max_speed));
        motion.angular = clamp_length(motion.angular, spin_cap(d));
        if motion.speed_limit > 0.0 {
            // A body that rolls at the limit turns at up to twice the limit over its reach.
            let spin_limit = max(2.0 * motion.speed_limit / max(d.reach, TINY), length(start_states_at(slot).angular));
            motion.linear = clamp_length(motion.linear, motion.speed_limit);
            motion.angular = clamp_length(motion.angular, spin_limit);
        }
        if length(motion.turn) > FAR_TURN {
            motion.angular = affordable(motion.angular, body.rotation, start_states_at(slot), d);
        }
    }
    if has(body.flags, BODY_AIMED) {
        motion.linear = vec3(0.0);
        motion.angular = vec3(0.0);
    }
    if is_parked(body, motion) {
        body.flags |= BODY_ASLEEP | BODY_SLEPT;
        body.island = slot;
    }
    body.rest = select(0.0, body.rest + tick.dt, is_slow(motion, d) || has(body.flags, BODY_KINEMATIC));
    if has(body.flags, BODY_ASLEEP) {
        motion = Motion();
    }
    if !is_sound || differ(motion, solved) {
        set_motions(slot, motion);
    }
    end_tick(slot, body, motion, BODY_OF_ONE_TICK);
}
