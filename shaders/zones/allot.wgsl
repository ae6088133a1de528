// One invocation per active body, once the zones have been measured. The first body to come of each zone with
// contacts describes the zone, and takes its ranges of the lists.
//
// Reads and writes the `zone_claims` of the zone's root, and the counters. Writes the zone.
#import common/counters
#import common/for_each
#import zones/budget
#import zones/needs

#column read listed_bodies: u32
#column write zones: Zone

fn item_count() -> u32 {
    return count(LISTED_BODIES) * has_contact_needs();
}

fn take_range(root: u32, list: u32) -> vec2u {
    let size = atomicLoad(&zone_claims[root].sizes[list]);
    let first = atomicAdd(&counters[ZONE_SIZES + list], size);
    atomicStore(&zone_claims[root].places[list], first);
    return vec2(first, first + size);
}

fn run(item: u32) {
    let root = zone_root_of(listed_bodies_at(item));
    let sweeps = sweeps_of(root);
    if sweeps == 0u || !is_first_to_mark(root, MARK_ALLOTTED) {
        return;
    }
    set_zones(take_place(ZONES), Zone(
        take_range(root, BODY_LIST),
        take_range(root, CONTACT_LIST),
        take_range(root, MECHANISM_LIST),
        sweeps,
        attempts_of(atomicLoad(&zone_claims[root].cost), sweeps),
        stiffening_of(root, sweeps),
        heaviest_of(root),
        vec2(0u),
    ));
}
