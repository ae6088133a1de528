// One invocation per active body, and then one per contact constraint, once the zones have been joined. Counts each
// into its zone.
//
// Reads the body or the manifold. Writes the `zone_claims` of the zone's root.
#import common/counts
#import common/for_each
#import common/state
#import zones/budget
#import zones/contacts
#import zones/needs
#import types/body

#column read listed_bodies: u32
#column read bodies: Body
#column read dynamics: Dynamics

fn item_count() -> u32 {
    return count(LISTED_BODIES) * has_needs() + count(CONSTRAINTS) * has_contact_needs();
}

fn measure_body(slot: u32) {
    if !has(bodies_flags(slot), BODY_DYNAMIC) || !is_awake(bodies_flags(slot)) {
        return;
    }
    let root = zone_root_of(slot);
    atomicOr(&zone_claims[slot].marks, MARK_MEASURED);
    count_item(root, BODY_LIST, 1u);
    let mass = 1.0 / max(dynamics_inverse_mass(slot), TINY);
    if is_below(atomicLoad(&zone_claims[root].heaviest), mass) {
        atomicMax(&zone_claims[root].heaviest, bitcast<u32>(mass));
    }
    let joint_load = atomicLoad(&zone_claims[slot].joint_load);
    if joint_load > atomicLoad(&zone_claims[root].joint_load) {
        atomicMax(&zone_claims[root].joint_load, joint_load);
    }
    let need = atomicLoad(&zone_claims[slot].need);
    if need > atomicLoad(&zone_claims[root].zone_need) {
        atomicMax(&zone_claims[root].zone_need, need);
    }
    if tick.has_requests == 1u && request_of(slot) > atomicLoad(&zone_claims[root].zone_request) {
        atomicMax(&zone_claims[root].zone_request, request_of(slot));
    }
}

fn measure_contact(constraint: u32) {
    if !has(manifolds_flags(constraints_slot(constraint)), MANIFOLD_IN_ZONE) {
        return;
    }
    let slots = bodies_of_contact(constraint);
    count_item(zone_root_of(min(slots.x, slots.y)), CONTACT_LIST, 1u);
}

fn run(item: u32) {
    if item < count(LISTED_BODIES) {
        measure_body(listed_bodies_at(item));
    } else {
        measure_contact(item - count(LISTED_BODIES));
    }
}
