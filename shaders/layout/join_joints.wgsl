// One invocation per active joint. Joins the islands of the joint's dynamic bodies, if it is to be solved in this tick.
//
// Reads the joint, its state and its bodies' flags. Writes the union-find forest, and marks the bodies in `claims`.
#import common/counts
#import common/for_each
#import constraint/joint_islands
#import constraint/solved_joints

#column read listed_joints: u32

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    let slot = listed_joints_at(item);
    let joint = joints_at(slot);
    if !is_solved(slot, joint) {
        return;
    }
    let slots = joint_bodies(joint);
    let is_dynamic = each_has(flags_of_bodies(slots), BODY_DYNAMIC);
    join_all(slots, is_dynamic);
    let is_ungrouped = joint.kind == JOINT_GEAR || joint.kind == JOINT_GENERAL;
    for (var i = 0u; i < 4u; i++) {
        if is_dynamic[i] {
            atomicOr(&claims[slots[i]].votes, VOTE_UNTILED | select(0u, VOTE_UNGROUPED, is_ungrouped));
        }
    }
}
