// One invocation per uploaded joint. Puts it in its slot, and wakes its bodies and those of what was there.
#import constraint/wake_joint

#buffer read joint_writes: array<JointWrite>
#column write joints: Joint
#column write joint_axes: JointAxis
#column write anchors: Anchor

fn item_count() -> u32 {
    return arrayLength(&joint_writes);
}

// An impulse that nothing solves for any more would be applied for ever.
fn still_held(f: JointAxis) -> vec4f {
    let is_limited = has(f.flags, AXIS_LIMITED);
    return vec4f(vec4(has(f.flags, AXIS_SPRUNG), has(f.flags, AXIS_MOTOR | AXIS_SERVO), is_limited, is_limited && f.lower != f.upper));
}

fn run(item: u32) {
    let slot = joint_writes[item].slot;
    let flags = joint_writes[item].flags;
    let joint = joint_writes[item].joint;
    set_joints(slot, joint);
    if has(flags, JOINT_FRESH) {
        wake_joint_bodies(slot);
        var state: JointState;
        state.flags = select(JOINT_IN_USE, 0u, joint.kind == JOINT_NONE);
        state.is_listed = joint_states_is_listed(slot);
        state.body_a = joint.body_a;
        state.body_b = joint.body_b;
        set_joint_states(slot, state);
    }
    for (var i = 0u; i < JOINT_AXES; i++) {
        let f = joint_writes[item].joint_axes[min(i, 2u)];
        set_joint_axes(3u * slot + min(i, 2u), f);
        set_joint_states_holds_at(slot, i, joint_states_holds_at(slot, i) * still_held(f));
        set_joint_states_integrals_at(slot, i, joint_states_integrals_at(slot, i) * f32(f.gains.y > 0.0));
        if i < 2u && has(flags, JOINT_ANCHORED << i) {
            set_anchors(2u * slot + i, joint_writes[item].anchors[i]);
        }
    }
    set_joint_states_targets(slot, joint_writes[item].targets);
    wake_joint(slot);
}
