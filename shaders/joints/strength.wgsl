// Holds a joint that can break to the impulse that it can bear in a tick, which is its limit times the tick's length.
//
// What the joint has given in the tick's earlier substeps is in its state. Once a substep would take that past the
// limit, the joint gives what is left and *yields*. It gives nothing more, and `joints/store` breaks it.
#import joints/bearable
#import joints/load
#import joints/row_access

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
    let strength = strength_of(joints_at(slot));
    let so_far = Twist(joint_states_force(slot), torque_so_far(slot));
    let fraction = fraction_within_strength(strength, so_far, Twist(linear, about_anchor));
    if is_biased_pass() {
        set_joint_states_flags(slot, flags | select(0u, JOINT_STRAINED, fraction < 1.0));
        return fraction;
    }
    let is_spent = is_at_limit(strength, Twist(so_far.linear + linear, so_far.angular + about_anchor));
    let yields = fraction < 1.0 || (has(flags, JOINT_STRAINED) && is_spent);
    set_joint_states_flags(slot, (flags & ~JOINT_STRAINED) | select(0u, JOINT_YIELDED, yields));
    return fraction;
}
