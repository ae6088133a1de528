// One invocation per active joint, once every cluster has its ticket. Gives a joint of a small island its bucket in
// that island's group.
//
// Reads the joint, its state, its bodies' flags and memberships, and the island's ticket. Writes the joint's entry of
// `joint_constraints`, and the size of its bucket.
#import common/for_each
#import constraint/solved_joints
#import layout/seats

#column read listed_joints: u32
#column read_write joint_constraints: Constraint

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    let slot = listed_joints_at(item);
    let joint = joints_at(slot);
    var constraint = Constraint(slot, 0u, 0u, NONE);
    if is_solved(slot, joint) && joint.kind != JOINT_GEAR {
        let slots = joint_bodies(joint);
        let dynamic_slots = select(vec4(NONE), slots, each_has(flags_of_bodies(slots), BODY_DYNAMIC)).xy;
        let island = memberships[min(dynamic_slots.x, dynamic_slots.y)].clusters.x;
        if island != NONE {
            let seat = seat_of(island);
            // The bucket of a joint that is no gear is its colour.
            constraint.bucket = group_bucket(seat.group, joint.bucket);
            constraint.rank = atomicAdd(&bucket_sizes[constraint.bucket].joints, 1u);
            constraint.places = places_in_group(dynamic_slots, island, seat);
        }
    }
    set_joint_constraints(item, constraint);
}
