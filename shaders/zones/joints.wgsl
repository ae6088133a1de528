// How the kernels that find the zones read an active joint.
#import constraint/plan
#import constraint/solved_joints

#column read listed_joints: u32

// What the zones need to know of a joint. The first link stands for the whole mechanism, even if it is asleep.
struct ListedJoint {
    slot: u32,
    entry: vec4u,
    // Whether the joint is solved in this tick, and belongs to a mechanism. Only then do the other fields count.
    is_planned: bool,
    first_link: u32,
}

fn listed_joint(item: u32) -> ListedJoint {
    let slot = listed_joints_at(item);
    let entry = entry_of_joint(slot);
    if !is_in_mechanism(entry) || !is_solved(slot, joints_at(slot)) {
        return ListedJoint(slot, entry, false, NONE);
    }
    return ListedJoint(slot, entry, true, slot_of_link(mechanism_of(entry), 0u));
}

// The slots of the dynamic bodies of a joint that is no gear. Any other body is NONE.
fn dynamic_bodies_of_joint(slot: u32) -> vec2u {
    let slots = joint_bodies(joints_at(slot));
    return select(vec4(NONE), slots, each_has(flags_of_bodies(slots), BODY_DYNAMIC)).xy;
}
