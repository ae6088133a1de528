// One invocation per joint that was solved. Keeps its linear impulse, for the next tick's warm start.
#import common/counts
#import common/for_each
#import types/joint

var<storage> kept_joints: array<u32>;
#sheet joints: Joint
#sheet pulls: Pull
var<storage, read_write> joint_states: array<JointState>;

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints[item];
    if joints_at(slot).kind != JOINT_GEAR {
        joint_states[slot].linear = pulls_at(slot).linear;
    }
}
