// One invocation per joint that was solved, after substep `launch.index`, in a world of plain balls and sockets. Adds up
// the impulse that the joint has applied, for its report. It is a kernel of its own so that the solver runs the same
// code whether or not any joint is mirrored.
#import common/counts
#import common/for_each
#import types/joint

#column read kept_joints: u32
#column read joint_places: u32
#column read pulls: Pull
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    let earlier = select(joint_states_force(slot), vec3(0.0), launch.index == 0u);
    set_joint_states_force(slot, earlier + pulls_linear(joint_places_at(item)));
}
