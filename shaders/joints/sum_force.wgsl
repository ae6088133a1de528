// One invocation per joint that was solved, after substep `launch.index`, in a world of plain balls and sockets. Adds up
// the impulse that the joint has applied, for its report. It is a kernel of its own so that the solver runs the same
// code whether or not any joint is mirrored.
#import common/counts
#import common/for_each
#import types/joint

var<storage> kept_joints: array<u32>;
var<storage> joint_places: array<u32>;
var<storage> pulls: array<Pull>;
var<storage, read_write> joint_states: array<JointState>;

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints[item];
    let earlier = select(joint_states[slot].force, vec3(0.0), launch.index == 0u);
    joint_states[slot].force = earlier + pulls[joint_places[item]].linear;
}
