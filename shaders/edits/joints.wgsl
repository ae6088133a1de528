// One invocation per uploaded joint, which is new, changed or removed. Stores the joint in its slot, and wakes its
// bodies and those of any joint that it replaces.
//
// Reads the upload, the slot's old state and the bodies. Writes the joint, its axes, its anchors and its state, the
// active list of joints, and wake requests.
#import constraint/joint_layout
#import constraint/wake_joint

#buffer read joint_writes: array<JointWrite>
#column write joints: Joint
#column write joint_axes: JointAxis
#column write anchors: Anchor

fn item_count() -> u32 {
    return arrayLength(&joint_writes);
}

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

fn run(item: u32) {
    let slot = joint_writes[item].slot;
    let flags = joint_writes[item].flags;
    let joint = joint_writes[item].joint;
    set_joints(slot, joint);
    if has(flags, JOINT_FRESH) {
        // The state still names the bodies of the joint that was in this slot.
        wake_joint_bodies(slot);
        var state: JointState;
        state.flags = select(JOINT_IN_USE, 0u, joint.kind == JOINT_NONE);
        state.is_listed = joint_states_is_listed(slot);
        state.body_a = joint.body_a;
        state.body_b = joint.body_b;
        set_joint_states(slot, state);
    }
    for (var axis = 0u; axis < JOINT_AXES; axis++) {
        let settings = joint_writes[item].joint_axes[axis];
        set_joint_axes(axis_index(slot, axis), settings);
        let accumulated = joint_states_axis_impulses_at(slot, axis);
        set_joint_states_axis_impulses_at(slot, axis, accumulated * impulses_in_use(settings));
        let has_integral_gain = settings.gains.y > 0.0;
        set_joint_states_integrals_at(slot, axis, joint_states_integrals_at(slot, axis) * f32(has_integral_gain));
    }
    // An anchor that is not given here either stays as it is, or comes in an EDIT_ANCHOR, which `edits/bodies` converts
    // from world space to the body's frame.
    for (var side = 0u; side < 2u; side++) {
        if has(flags, select(JOINT_ANCHORED_A, JOINT_ANCHORED_B, side == 1u)) {
            set_anchors(anchor_index(slot, side), joint_writes[item].anchors[side]);
        }
    }
    set_joint_states_targets(slot, joint_writes[item].targets);
    wake_joint(slot);
}
