// How much of a load a joint can bear. A load is a `Twist` here: a linear impulse, and an angular one about the anchor.
#import common/math
#import common/tick
#import types/joint
#import types/scratch

// An impulse that was cut down to a limit comes to at least this fraction of it, however it is rounded.
const AT_LIMIT: f32 = 0.999;

// The greatest linear and angular impulse that a joint can give in a tick.
fn strength_of(joint: Joint) -> vec2f {
    return min(vec2(joint.break_force, joint.break_torque), vec2(FAR)) * tick.dt;
}

// The greatest fraction of `more` that keeps its sum with `so_far` within a length of `bound`.
fn fraction_within(so_far: vec3f, more: vec3f, bound: f32) -> f32 {
    if length(so_far + more) <= bound {
        return 1.0;
    }
    let size = max(length(more), TINY);
    let along = dot(so_far, more / size);
    return saturate((sqrt(max(along * along + (bound * bound - length_squared(so_far)), 0.0)) - along) / size);
}

fn fraction_within_strength(strength: vec2f, so_far: Twist, more: Twist) -> f32 {
    let of_force = fraction_within(so_far.linear, more.linear, strength.x);
    return min(of_force, fraction_within(so_far.angular, more.angular, strength.y));
}

fn is_at_limit(strength: vec2f, load: Twist) -> bool {
    return any(vec2(length(load.linear), length(load.angular)) >= AT_LIMIT * strength);
}
