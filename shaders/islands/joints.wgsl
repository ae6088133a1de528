// One invocation per joint that was solved. Joins the islands of the joint's dynamic bodies, and forbids sleep if a
// motor runs or a kinematic body of the joint moves.
//
// Reads the joint, its first axis and target, and its bodies' flags. Writes the union-find forest and one body's votes.
#import common/counts
#import common/for_each
#import constraint/joint_bodies
#import constraint/joint_islands
#import constraint/joint_layout

#column read kept_joints: u32
#column read joint_axes: JointAxis
#column read joint_frames: JointFrames

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    let joint = joints_at(slot);
    let body_slots = joint_bodies(joint);
    let flags = flags_of_bodies(body_slots);
    // A joint that was solved has at least one dynamic body.
    let first_dynamic = join_all(body_slots, each_has(flags, BODY_DYNAMIC));
    let has_running_motor = has(joint_axes_at(axis_index(slot, 0u)).flags, AXIS_MOTOR)
        && joint_frames_at(slot).targets.x != 0.0;
    let is_moving_kinematic = each_has(flags, BODY_KINEMATIC) & !each_has(flags, BODY_ASLEEP | BODY_READY_TO_SLEEP);
    if has_running_motor || has(joint.options, JOINT_RUNS_A_FREEDOM) || any(is_moving_kinematic) {
        atomicOr(&claims[first_dynamic].votes, VOTE_NEVER);
    }
}
