// One invocation per active joint. Joins the islands of the joint's bodies, and their zones with that of its
// mechanism. Marks the mechanism if the joint is overloaded.
//
// Reads the joint, its state, its bodies' flags and the plan. Writes both forests and the links' marks, and says
// in the counters whether any mechanism is overloaded.
#import common/counters
#import common/for_each
#import constraint/joint_islands
#import zones/claims
#import zones/joints

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

fn run(item: u32) {
    let listed = listed_joint(item);
    let joint = joints_at(listed.slot);
    if !is_solved(listed.slot, joint) {
        return;
    }
    let slots = joint_bodies(joint);
    join_all(slots, each_has(flags_of_bodies(slots), BODY_DYNAMIC));
    if !listed.is_planned {
        return;
    }
    let links = dynamic_bodies_of_joint(listed.slot);
    for (var side = 0u; side < 2u; side++) {
        if links[side] != NONE {
            atomicOr(&zone_claims[links[side]].marks, MARK_LINK);
            join_zones(links[side], listed.first_link);
        }
    }
    // A joint that is alone is solved exactly anyway.
    let is_overloaded = has(joint_states_flags(listed.slot), JOINT_OVERLOADED);
    if is_overloaded && mechanism_of(listed.entry).joint_count > 1u {
        atomicOr(&zone_claims[listed.first_link].marks, MARK_OVERLOADED);
        set_count(JOINT_NEEDS, 1u);
    }
}
