// One invocation per joint slot, if any alarm has sounded. Lists the joints of the bodies that woke.
#import common/counters
#import common/for_counted
#import constraint/joint_bodies

#column read_write joint_states: JointState
#column read_write listed_joints: u32

fn item_count() -> u32 {
    return tick.joint_slots;
}

fn run(slot: u32) {
    let joint = joints_at(slot);
    if joint.kind != JOINT_NONE && joint_states_is_listed(slot) == 0u && any(have(flags_of(members_of(joint)), BODY_WOKE)) {
        set_listed_joints(take_place(LISTED_JOINTS), slot);
        set_joint_states_is_listed(slot, 1u);
    }
}
