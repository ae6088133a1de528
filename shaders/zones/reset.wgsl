// One invocation per active body, and then one per active joint. Clears the claims of the body, or of the first link of
// the joint's mechanism if that is not awake.
//
// Reads the two active lists, the plan and that link's flags. Writes `zone_claims`.
#import common/counts
#import common/for_each
#import common/state
#import constraint/plan
#import types/body

#column read listed_bodies: u32
#column read listed_joints: u32
#column read bodies: Body
#buffer read_write zone_claims: array<ZoneClaims>

fn item_count() -> u32 {
    return count(LISTED_BODIES) + count(LISTED_JOINTS);
}

fn clear(body: u32) {
    atomicStore(&zone_claims[body].marks, 0u);
    atomicStore(&zone_claims[body].need, 0u);
    atomicStore(&zone_claims[body].island_size, 0u);
    atomicStore(&zone_claims[body].island_need, 0u);
    atomicStore(&zone_claims[body].island_request, 0u);
    atomicStore(&zone_claims[body].parent, 0u);
    atomicStore(&zone_claims[body].cost, 0u);
    atomicStore(&zone_claims[body].zone_need, 0u);
    atomicStore(&zone_claims[body].zone_request, 0u);
    atomicStore(&zone_claims[body].heaviest, 0u);
    atomicStore(&zone_claims[body].joint_load, 0u);
    atomicStore(&zone_claims[body].sizes[0], 0u);
    atomicStore(&zone_claims[body].sizes[1], 0u);
    atomicStore(&zone_claims[body].sizes[2], 0u);
    atomicStore(&zone_claims[body].load, 0u);
}

fn run(item: u32) {
    var body = NONE;
    if item < count(LISTED_BODIES) {
        body = listed_bodies_at(item);
    } else {
        let entry = entry_of_joint(listed_joints_at(item - count(LISTED_BODIES)));
        if is_in_mechanism(entry) {
            let link = slot_of_link(mechanism_of(entry), 0u);
            body = select(link, NONE, is_awake(bodies_flags(link)));
        }
    }
    if body != NONE {
        clear(body);
    }
}
