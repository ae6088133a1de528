// How fast a joint may move its bodies.
//
// A substep treats a joint as linear, which holds only while its bodies turn by a small angle. A spring that answers a
// large error in proportion, or a motor with no bound, turns them by radians. That leaves a larger error than before,
// which the next substep answers in turn. So the speed at which a joint takes out an error, which is called recovery,
// is bounded, and so is the speed that its springs and drives give. A joint's force is never bounded here, since a
// joint has to bear any load.
//
// A `vec4f` of speeds or of caps has one for each part of a `PairVector`: speed and spin for body a, then for body b.
#import common/tick
#import joints/coordinates

// The fastest recovery, as a multiple of the speed at which contacts push overlap out.
const RECOVERY_OVER_PUSH_OUT: f32 = 10.0;
// Recovery also keeps to this fraction of a body's own cap on speed.
const RECOVERY_OVER_SPEED_CAP: f32 = 0.5;
// The most that recovery turns a body, in radians, in a substep and in a tick.
const MAX_RECOVERY_TURN_PER_SUBSTEP: f32 = 0.25;
const MAX_RECOVERY_TURN_PER_TICK: f32 = 0.4;
// Above this fraction of those speeds, the error is more than ordinary motion leaves, and the joint counts as
// recovering.
const RECOVERING_THRESHOLD: f32 = 0.1;
// A drive may take a body past a cap by this fraction of it, so that a body at its cap does not switch the drive off.
const MIN_DRIVE_FRACTION: f32 = 0.01;

fn speeds_of(velocities: PairVector) -> vec4f {
    return vec4(
        length(velocities[LINEAR_A]),
        length(velocities[ANGULAR_A]),
        length(velocities[LINEAR_B]),
        length(velocities[ANGULAR_B]),
    );
}

// The fastest that recovery may move a body with this cap on speed. A cap of zero still lets a joint close, slowly.
fn recovery_speed(max_speed: f32) -> f32 {
    let within_cap = max(RECOVERY_OVER_SPEED_CAP * max_speed, tick.slop / tick.dt);
    return min(within_cap, RECOVERY_OVER_PUSH_OUT * tick.push_speed);
}

fn recovery_spin() -> f32 {
    return min(MAX_RECOVERY_TURN_PER_SUBSTEP / tick.substep, MAX_RECOVERY_TURN_PER_TICK / tick.dt);
}

// The fastest part of these velocities, as a multiple of the fastest at which bodies with these caps may recover.
fn recovery_ratio(velocities: PairVector, caps: vec4f) -> f32 {
    let allowed_speeds = vec2(recovery_speed(caps.x), recovery_speed(caps.z));
    let squared_speeds = vec2(length_squared(velocities[LINEAR_A]), length_squared(velocities[LINEAR_B]));
    let squared_spin = max(length_squared(velocities[ANGULAR_A]), length_squared(velocities[ANGULAR_B]));
    let speed_ratios = squared_speeds / (allowed_speeds * allowed_speeds);
    let spin_ratio = squared_spin / (recovery_spin() * recovery_spin());
    return sqrt(max(max(speed_ratios.x, speed_ratios.y), spin_ratio));
}

// The most units of an impulse that a spring or a drive may give without taking a body past its caps. Each unit adds
// `unit_velocities` to `velocities`, which are those that the bodies would have without the impulse.
fn max_impulse_within_caps(unit_velocities: PairVector, velocities: PairVector, caps: vec4f) -> f32 {
    let per_unit = max(speeds_of(unit_velocities), vec4(TINY));
    let projections = vec4(
        dot(velocities[LINEAR_A], unit_velocities[LINEAR_A]),
        dot(velocities[ANGULAR_A], unit_velocities[ANGULAR_A]),
        dot(velocities[LINEAR_B], unit_velocities[LINEAR_B]),
        dot(velocities[ANGULAR_B], unit_velocities[ANGULAR_B]),
    );
    let under_caps = caps - projections / per_unit;
    let leeway = MIN_DRIVE_FRACTION * caps;
    let room = max(under_caps, clamp(under_caps + leeway, vec4(0.0), leeway));
    // A body that the impulse does not move sets no bound.
    return least4(select(vec4(FAR), room / per_unit, per_unit > vec4(1.0 / FAR)));
}
