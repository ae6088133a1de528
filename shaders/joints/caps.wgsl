// How fast a joint may move its bodies.
//
// A substep treats a joint as linear, which holds only while its bodies turn by a small angle. A spring that answers a
// large error in proportion, or a motor with no bound, turns them by radians. That leaves a larger error than it found,
// and the next substep answers that. So what a joint does of its own accord is bounded in speed. It is never bounded in
// force, since a joint has to bear any load.
#import common/tick
#import joints/coordinates

// The fastest that a joint takes an error out, as a multiple of the speed at which contacts push overlap out.
const RECOVERY_OVER_PUSH_OUT: f32 = 10.0;
// In radians: the most that it turns a body by in doing so, in a substep and in a tick.
const RECOVERY_TURN_OF_SUBSTEP: f32 = 0.25;
const RECOVERY_TURN_OF_TICK: f32 = 0.4;
// Above this share of those speeds, the error is more than ordinary motion leaves, and the joint counts as recovering.
const RECOVERING_SHARE: f32 = 0.1;
// A drive may always add this share of a cap in a substep, so that a body which is at a cap does not switch it off.
const LEAST_DRIVE_SHARE: f32 = 0.01;

// Here and below, a `vec4f` has a speed for each part of `Sides`: linear and angular for body a, then for body b.
fn speeds_of(velocities: Sides) -> vec4f {
    return vec4(length(velocities[0]), length(velocities[1]), length(velocities[2]), length(velocities[3]));
}

// For a body with this speed cap. A cap of zero still lets a joint close.
fn recovery_speed(max_speed: f32) -> f32 {
    return min(max(0.5 * max_speed, tick.slop / tick.dt), RECOVERY_OVER_PUSH_OUT * tick.push_speed);
}

fn recovery_spin() -> f32 {
    return min(RECOVERY_TURN_OF_SUBSTEP / tick.substep, RECOVERY_TURN_OF_TICK / tick.dt);
}

// These velocities as a multiple of the fastest at which bodies with these caps may recover.
fn recovery_ratio(velocities: Sides, caps: vec4f) -> f32 {
    let speeds = vec2(recovery_speed(caps.x), recovery_speed(caps.z));
    let of_speeds = vec2(length_squared(velocities[0]), length_squared(velocities[2])) / (speeds * speeds);
    let of_spins = max(length_squared(velocities[1]), length_squared(velocities[3])) / (recovery_spin() * recovery_spin());
    return sqrt(max(max(of_speeds.x, of_speeds.y), of_spins));
}

// The most units of an impulse that a spring or a drive may give, so that it takes no body past its caps. Each unit adds
// `response` to the velocities, which are those that the bodies would have without it.
fn most_within_caps(response: Sides, velocities: Sides, caps: vec4f) -> f32 {
    let per_unit = max(speeds_of(response), vec4(TINY));
    let along = vec4(dot(velocities[0], response[0]), dot(velocities[1], response[1]), dot(velocities[2], response[2]), dot(velocities[3], response[3]));
    let room = max(caps - along / per_unit, LEAST_DRIVE_SHARE * caps);
    // A body that the impulse does not move sets no bound.
    return least4(select(vec4(FAR), room / per_unit, per_unit > vec4(1.0 / FAR)));
}
