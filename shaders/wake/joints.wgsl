// One invocation per joint slot, if any island has been asked to wake. Makes the joint active if one of its bodies
// woke.
//
// Reads the joint and its bodies' flags. Writes the active list of joints, and marks the joint as being in it.
#import common/counters
#import common/for_counted
#import constraint/joint_bodies

#column read_write joint_states: JointState
#column read_write listed_joints: u32

fn item_count() -> u32 {
    return tick.joint_slots;
}

fn has_woken_body(joint: Joint) -> bool {
    return any(each_has(flags_of_bodies(joint_bodies(joint)), BODY_WOKE));
}

fn run(slot: u32) {
    let joint = joints_at(slot);
    if joint.kind != JOINT_NONE && joint_states_is_listed(slot) == 0u && has_woken_body(joint) {
        set_listed_joints(take_place(LISTED_JOINTS), slot);
        set_joint_states_is_listed(slot, 1u);
    }
}
