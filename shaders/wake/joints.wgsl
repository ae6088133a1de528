// One invocation per joint slot, if any alarm has sounded. Lists the joints of the bodies that woke.
#import common/counters
#import common/for_counted
#import constraint/joint_bodies

var<storage, read_write> joint_states: array<JointState>;
var<storage, read_write> listed_joints: array<u32>;

fn item_count() -> u32 {
    return tick.joint_slots;
}

fn run(slot: u32) {
    let joint = joints_at(slot);
    if joint.kind != JOINT_NONE && joint_states[slot].is_listed == 0u && any(have(flags_of(members_of(joint)), BODY_WOKE)) {
        listed_joints[take_place(LISTED_JOINTS)] = slot;
        joint_states[slot].is_listed = 1u;
    }
}
