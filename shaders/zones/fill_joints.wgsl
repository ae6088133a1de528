// One invocation per active joint, once the zones have their ranges. Flags a joint whose mechanism is to be solved
// directly. The first joint of that mechanism to come enters it in the list of its zone, or makes a zone of it.
//
// Reads the joint, the plan and `zone_claims`. Writes the joint's flags, its bodies' votes, the list and the zone.
#import common/counters
#import common/for_each
#import zones/enter
#import zones/joints
#import zones/needs

#column read_write joint_states: JointState
#column write zones: Zone
#column write zone_mechanisms: Texel

fn item_count() -> u32 {
    return count(LISTED_JOINTS) * has_needs();
}

fn list_mechanism(entry: vec4u, root: u32) {
    if is_allotted(root) {
        set_zone_mechanisms(next_place(root, MECHANISM_LIST), Texel(entry));
        return;
    }
    let place = take_place(ZONE_SIZES + MECHANISM_LIST);
    set_zone_mechanisms(place, Texel(entry));
    let attempts = attempts_of(cost_of_mechanism(entry), 1u);
    let alone = Zone(vec2(0u), vec2(0u), vec2(place, place + 1u), 1u, attempts, 1.0, heaviest_of(root), vec2(0u));
    set_zones(take_place(ZONES), alone);
}

fn run(item: u32) {
    let listed = listed_joint(item);
    if !listed.is_planned {
        return;
    }
    let root = zone_root_of(listed.first_link);
    let is_requested = atomicLoad(&zone_claims[root].zone_request) > 0u;
    if !is_allotted(root) && !is_requested && !has(marks_of(listed.first_link), MARK_OVERLOADED) {
        return;
    }
    set_joint_states_flags(listed.slot, joint_states_flags(listed.slot) | JOINT_IN_ZONE);
    let links = dynamic_bodies_of_joint(listed.slot);
    for (var side = 0u; side < 2u; side++) {
        if links[side] != NONE {
            vote_in_zone(links[side], root);
        }
    }
    if is_first_to_mark(listed.first_link, MARK_LISTED) {
        list_mechanism(listed.entry, root);
    }
}
