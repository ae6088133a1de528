// One invocation per joint that was solved, after substep `launch.index`, in a world of plain ball joints. Sums the
// joint's impulse over the tick, for its report. Reads the impulse from `pulls`, and writes the sum to the joint's
// state.
//
// This is a kernel of its own so that the solver runs the same code, and rounds alike, whether or not any joint is
// mirrored. The kernel for small islands has no gap between its substeps, so it keeps its own sum.
#import common/counts
#import common/for_each
#import types/joint

#column read kept_joints: u32
#column read joint_places: u32
#column read pulls: JointImpulses
#column read_write joint_states: JointState

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    let is_first_substep = launch.index == 0u;
    let earlier_total = select(joint_states_force(slot), vec3(0.0), is_first_substep);
    set_joint_states_force(slot, earlier_total + pulls_linear(joint_places_at(item)));
}
