// One invocation per active joint. Joins the islands of the joint's bodies, and their zones with that of its
// mechanism. If the joint is overloaded, marks the mechanism and hands the load to the bodies, which may press it on to
// a contact.
//
// Reads the joint, its state, its bodies' flags and the plan. Writes both forests and the links' votes and
// `zone_claims`, and says in the counters whether any mechanism is overloaded.
#import common/counters
#import common/for_each
#import constraint/joint_islands
#import constraint/overload
#import zones/claims
#import zones/joints

fn item_count() -> u32 {
    return count(LISTED_JOINTS);
}

// Returns the mass whose weight is about the joint's load, with that of its drives. A torque counts as a force at 1 m.
fn load_as_mass(slot: u32, joint: Joint) -> f32 {
    var impulse = length(joint_states_linear(slot));
    for (var axis = 0u; axis < joint.axis_count; axis++) {
        impulse += abs(sum4(joint_states_axis_impulses_at(slot, axis)));
    }
    return impulse / max(unit_weight(), TINY);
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
    let is_overloaded = has(joint_states_flags(listed.slot), JOINT_OVERLOADED);
    for (var side = 0u; side < 2u; side++) {
        if links[side] != NONE && is_overloaded {
            atomicOr(&claims[links[side]].votes, VOTE_BURDENED);
            atomicMax(&zone_claims[links[side]].joint_load, bitcast<u32>(load_as_mass(listed.slot, joint)));
        }
        if links[side] != NONE {
            atomicOr(&zone_claims[links[side]].marks, MARK_LINK);
            join_zones(links[side], listed.first_link);
        }
    }
    // A joint that is alone is solved exactly anyway.
    if is_overloaded && mechanism_of(listed.entry).joint_count > 1u {
        atomicOr(&zone_claims[listed.first_link].marks, MARK_OVERLOADED);
        set_count(JOINT_NEEDS, 1u);
    }
}
