// One invocation per uploaded joint, which is new, changed or removed. Stores the joint in its slot, and wakes its
// bodies and those of any joint that it replaces.
//
// Reads the upload, the slot's old state and the bodies. Writes the joint, its axes, its anchors and its state, the
// active list of joints, and wake requests.
#import constraint/joint_layout
#import constraint/wake_joint
#import edits/axis_impulses

#buffer read joint_writes: array<JointWrite>
#column write joints: Joint
#column write joint_axes: JointAxis
#column write anchors: Anchor

fn item_count() -> u32 {
    return arrayLength(&joint_writes);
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
        if has(flags, JOINT_SUSPECT) {
            state.flags |= JOINT_OVERLOADED | JOINT_STARTS_OVERLOADED;
            set_count(OVERLOADS, 1u);
        }
        state.is_listed = joint_states_is_listed(slot);
        state.body_a = joint.body_a;
        state.body_b = joint.body_b;
        set_joint_states(slot, state);
    }
    // `edits/rotation_axes` sees to the later axes of a general joint.
    for (var axis = 0u; axis < select(JOINT_AXES, STORED_AXES, joint.kind == JOINT_GENERAL); axis++) {
        let settings = joint_writes[item].joint_axes[min(axis, STORED_AXES - 1u)];
        set_joint_axes(axis_index(slot, axis), settings);
        forget_unused_impulses(slot, axis, settings);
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
