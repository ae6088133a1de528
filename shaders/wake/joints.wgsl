// One invocation per candidate, if any island has been asked to wake. Makes a joint active if one of its bodies woke.
//
// Reads the joint and its bodies' flags. Writes the active list of joints, and marks the joint as being in it.
#import constraint/joint_bodies
#import wake/candidates

#column read_write joint_states: JointState
#column read_write listed_joints: u32

fn item_count() -> u32 {
    return count(ALL_JOINTS);
}

fn has_woken_body(joint: Joint) -> bool {
    return any(each_has(flags_of_bodies(joint_bodies(joint)), BODY_WOKE));
}

fn run(place: u32) {
    let slot = candidate(place, RESTING_JOINT);
    if slot == NONE {
        return;
    }
    let joint = joints_at(slot);
    let is_inactive_joint = joint.kind != JOINT_NONE && joint_states_is_listed(slot) == 0u;
    if is_inactive_joint && has_woken_body(joint) && is_first_to_wake(RESTING_JOINT, slot) {
        set_listed_joints(take_place(LISTED_JOINTS), slot);
        set_joint_states_is_listed(slot, 1u);
    }
}
