// Brings the accumulated impulses of a joint's axis into line with new settings.
#import common/math
#import types/joint

#column read_write joint_states: JointState

// A factor for each of an axis's four accumulated impulses, which is one if the axis still solves for that impulse and
// otherwise zero. The warm start would go on applying an impulse that nothing solves for any more.
fn impulses_in_use(settings: JointAxis) -> vec4f {
    let has_spring = has(settings.flags, AXIS_SPRUNG);
    let has_drive = has(settings.flags, AXIS_MOTOR | AXIS_SERVO);
    let has_lower_limit = has(settings.flags, AXIS_LIMITED);
    // Two limits that coincide are solved as one.
    let has_upper_limit = has_lower_limit && settings.lower != settings.upper;
    return vec4f(vec4(has_spring, has_drive, has_lower_limit, has_upper_limit));
}

fn forget_unused_impulses(slot: u32, axis: u32, settings: JointAxis) {
    let accumulated = joint_states_axis_impulses_at(slot, axis);
    set_joint_states_axis_impulses_at(slot, axis, accumulated * impulses_in_use(settings));
    let has_integral_gain = settings.gains.y > 0.0;
    set_joint_states_integrals_at(slot, axis, joint_states_integrals_at(slot, axis) * f32(has_integral_gain));
}
