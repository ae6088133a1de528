// One invocation per joint that was solved. Joins its bodies' islands, and keeps them awake if a motor runs
// or a kinematic body moves.
#import common/for_each
#import common/forest
#import constraint/joint_bodies

#column read kept_joints: u32
#column read joint_axes: JointAxis
#column read joint_frames: JointFrames

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn run(item: u32) {
    let slot = kept_joints_at(item);
    let members = members_of(joints_at(slot));
    let flags = flags_of(members);
    let yields = have(flags, BODY_DYNAMIC);
    var first = NONE;
    for (var i = 0u; i < 4u; i++) {
        if yields[i] && first != NONE {
            join(first, members[i]);
        } else if yields[i] {
            first = members[i];
        }
    }
    let has_motor = has(joint_axes_at(3u * slot).flags, AXIS_MOTOR) && joint_frames_at(slot).targets.x != 0.0;
    if has_motor || any(have(flags, BODY_KINEMATIC) & !have(flags, BODY_ASLEEP | BODY_READY_TO_SLEEP)) {
        atomicOr(&claims[first].votes, VOTE_NEVER);
    }
}
