// One invocation per contact constraint, once the islands have been counted. If one of the contact's bodies is marked,
// flags the contact and joins the zones of its bodies.
//
// Reads the manifold and its bodies' `zone_claims`. Writes the manifold's flags and the zones' forest.
#import common/counts
#import common/for_each
#import zones/claims
#import zones/contacts
#import zones/needs

fn item_count() -> u32 {
    return count(CONSTRAINTS) * has_contact_needs();
}

fn run(item: u32) {
    let slots = bodies_of_contact(item);
    if !is_marked(slots.x) && !is_marked(slots.y) {
        return;
    }
    let manifold = constraints_slot(item);
    set_manifolds_flags(manifold, manifolds_flags(manifold) | MANIFOLD_IN_ZONE);
    if all(slots != vec2(NONE)) {
        join_zones(slots.x, slots.y);
    }
}
