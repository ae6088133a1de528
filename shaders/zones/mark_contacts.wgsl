// One invocation per contact constraint. Hands the need of an overloaded contact to its bodies. A contact at which a
// much heavier body is about to strike counts as overloaded too.
//
// Reads the manifold, and its bodies' votes and masses. Writes their `zone_claims`, and says in the
// counters whether any contact has a need.
#import common/counters
#import common/for_each
#import constraint/overload
#import zones/claims
#import zones/contacts
#import types/body

#column read dynamics: Dynamics

// A link is backed by its mechanism. So between two links, one has to be this many times as heavy as the other.
const HEAVY_RATIO_OF_LINKS: f32 = 64.0;

fn item_count() -> u32 {
    return count(CONSTRAINTS) * (count(HAS_OVERLOADS) | count(OVERLOADS));
}

fn is_struck(slots: vec2u) -> bool {
    if any(slots == vec2(NONE)) {
        return false;
    }
    let strikes = vec2(atomicLoad(&claims[slots.x].votes), atomicLoad(&claims[slots.y].votes)) & vec2(VOTE_STRIKES);
    if all(strikes == vec2(0u)) {
        return false;
    }
    let inverse_masses = vec2(dynamics_inverse_mass(slots.x), dynamics_inverse_mass(slots.y));
    return any((strikes != vec2(0u)) & (inverse_masses.yx >= HEAVY_RATIO * inverse_masses));
}

// Whether both bodies are links whose masses differ too little for a zone, as those of ragdolls in a heap do.
fn are_links_of_similar_mass(slots: vec2u) -> bool {
    if any(slots == vec2(NONE)) || !has(marks_of(slots.x) & marks_of(slots.y), MARK_LINK) {
        return false;
    }
    return mass_contrast(vec2(dynamics_inverse_mass(slots.x), dynamics_inverse_mass(slots.y))) < HEAVY_RATIO_OF_LINKS;
}

// `body` may be NONE.
fn raise_need(body: u32, need: f32) {
    if body != NONE {
        atomicMax(&zone_claims[body].need, bitcast<u32>(need));
    }
}

fn run(item: u32) {
    let flags = manifolds_flags(constraints_slot(item));
    let slots = bodies_of_contact(item);
    let is_heavy = (has(flags, MANIFOLD_OVERLOADED) || is_struck(slots)) && !are_links_of_similar_mass(slots);
    let of_load = select(0.0, HEAVY_NEED, is_heavy);
    let of_stack = STACK_NEEDS[countOneBits(flags & (MANIFOLD_HIGH | MANIFOLD_TOWERING))];
    let need = max(of_load, select(0.0, of_stack, has(flags, MANIFOLD_STACKED)));
    if need > 0.0 {
        raise_need(slots.x, need);
        raise_need(slots.y, need);
        set_count(CONTACT_NEEDS, 1u);
    }
}
