// Holds a joint that can break to the impulse that it can bear in a tick, which is its limit times the tick's length.
//
// What the joint has given in the tick's earlier substeps is in its state. Once a substep would take that past the
// limit, the joint gives what is left and *yields*. It gives nothing more, and `joints/store` breaks it.
#import common/math
#import common/tick
#import joints/load
#import joints/row_access

// An impulse that was cut down to a limit comes to at least this fraction of it, however it is rounded.
const AT_LIMIT: f32 = 0.999;

// The greatest fraction of `more` that keeps its sum with `so_far` within a length of `bound`.
fn fraction_within(so_far: vec3f, more: vec3f, bound: f32) -> f32 {
    if length(so_far + more) <= bound {
        return 1.0;
    }
    let size = max(length(more), TINY);
    let along = dot(so_far, more / size);
    return saturate((sqrt(max(along * along + (bound * bound - length_squared(so_far)), 0.0)) - along) / size);
}

// The fraction of its impulses on body b in this substep that a joint can bear.
//
// The relax pass has the last word on whether the joint yields, since the biased pass also takes errors out. But a
// spring keeps the impulse that the biased pass has cut down, so an impulse that is still at the limit makes the joint
// yield too.
fn bearable_fraction(slot: u32, linear: vec3f, about_anchor: vec3f) -> f32 {
    let limits = vec2(joints_at(slot).break_force, joints_at(slot).break_torque);
    if all(limits > vec2(FAR)) {
        return 1.0;
    }
    let flags = joint_states_flags(slot);
    if has(flags, JOINT_YIELDED) {
        return 0.0;
    }
    let bounds = min(limits, vec2(FAR)) * tick.dt;
    let force = joint_states_force(slot);
    let torque = torque_so_far(slot);
    let fraction = min(fraction_within(force, linear, bounds.x), fraction_within(torque, about_anchor, bounds.y));
    if is_biased_pass() {
        set_joint_states_flags(slot, flags | select(0u, JOINT_STRAINED, fraction < 1.0));
        return fraction;
    }
    let is_at_limit = any(vec2(length(force + linear), length(torque + about_anchor)) >= AT_LIMIT * bounds);
    let yields = fraction < 1.0 || (has(flags, JOINT_STRAINED) && is_at_limit);
    set_joint_states_flags(slot, (flags & ~JOINT_STRAINED) | select(0u, JOINT_YIELDED, yields));
    return fraction;
}
