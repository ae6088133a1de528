// One invocation per active body, and then one per contact constraint, once the zones have their ranges. Enters each
// in the list of its zone. Takes the flag off a contact whose zone has turned out too large.
//
// Reads the body or the manifold, and `zone_claims`. Writes the two lists, the body's votes and the manifold.
#import common/counts
#import common/for_each
#import zones/contacts
#import zones/enter
#import zones/needs

#column read listed_bodies: u32
#column write zone_bodies: ZoneBody
#column write unsorted_contacts: u32

fn item_count() -> u32 {
    return (count(LISTED_BODIES) + count(CONSTRAINTS)) * has_contact_needs();
}

fn enter_body(slot: u32) {
    let root = zone_root_of(slot);
    if !is_allotted(root) || !has(marks_of(slot), MARK_MEASURED) {
        return;
    }
    // A body that is not marked has contacts outside the zone, which would take no account of its inflation.
    let max_inflation = select(1.0, max(contrast_in_zone(slot, root), 1.0), is_marked(slot));
    set_zone_bodies(next_place(root, BODY_LIST), ZoneBody(slot, max_inflation, vec2(0u)));
    vote_in_zone(slot, root);
}

// Whether nothing is left in the zone that could have overloaded a contact between these bodies.
fn has_lost_its_load(slots: vec2u, root: u32) -> bool {
    let dynamic = select(slots, slots.yx, slots == vec2(NONE));
    let contrast = max(contrast_in_zone(dynamic.x, root), contrast_in_zone(dynamic.y, root));
    return joint_load_of(root) == 0.0 && contrast < 0.5 * HEAVY_RATIO;
}

// A warm start with the impulses that bore a load which is gone would throw a stack into the air.
fn forget_impulses(manifold: u32) {
    set_manifolds_normal_impulses(manifold, vec4(0.0));
    set_manifolds_friction_impulse(manifold, vec3(0.0));
    set_manifolds_twist_impulse(manifold, 0.0);
    set_manifolds_rolling_impulse(manifold, vec3(0.0));
}

fn enter_contact(constraint: u32) {
    let manifold = constraints_slot(constraint);
    let flags = manifolds_flags(manifold);
    if !has(flags, MANIFOLD_IN_ZONE) {
        return;
    }
    let slots = bodies_of_contact(constraint);
    let root = zone_root_of(min(slots.x, slots.y));
    if is_allotted(root) {
        set_unsorted_contacts(next_place(root, CONTACT_LIST), constraint);
        if has(flags, MANIFOLD_OVERLOADED) && has_lost_its_load(slots, root) {
            forget_impulses(manifold);
        }
    } else {
        set_manifolds_flags(manifold, flags & ~MANIFOLD_IN_ZONE);
    }
}

fn run(item: u32) {
    if item < count(LISTED_BODIES) {
        enter_body(listed_bodies_at(item));
    } else {
        enter_contact(item - count(LISTED_BODIES));
    }
}
