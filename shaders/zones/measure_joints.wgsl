// One invocation per active joint, once the zones have been joined. The first joint of each mechanism to come counts
// the mechanism into its zone.
//
// Reads the joint and the plan. Writes the `zone_claims` of the first link and of the zone's root.
#import common/counts
#import common/for_each
#import zones/budget
#import zones/joints
#import zones/needs

fn item_count() -> u32 {
    return count(LISTED_JOINTS) * has_contact_needs();
}

fn run(item: u32) {
    let listed = listed_joint(item);
    if listed.is_planned && is_first_to_mark(listed.first_link, MARK_COUNTED) {
        count_item(zone_root_of(listed.first_link), MECHANISM_LIST, cost_of_mechanism(listed.entry));
    }
}
