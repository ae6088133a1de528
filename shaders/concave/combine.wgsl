// One invocation per queued pair with a level. Merges the facets of all its parts into its first part's,
// and asks for a manifold for each.
#import common/counters
#import common/for_counted
#import concave/cluster
#import types/contact

#column read manifolds: Manifold
#column read_write parts: Part
#column read_write kept_pairs: Pair

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

fn run(item: u32) {
    var chain = NO_CHAIN;
    for (var place = item; place != NONE; place = parts_next(place)) {
        let part = parts_at(place);
        chain = joined(chain, Chain(part.first_triangle_contact, part.last_triangle_contact, u32(part.first_triangle_contact != NONE)));
    }
    // The length counts parts. One part alone has been merged already.
    chain = clustered(chain);

    let index = parts_pair(item);
    let link = kept_pairs_link(index);
    if has(link, PAIR_SENSOR) {
        set_kept_pairs_link(index, (link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, chain.first != NONE));
        chain = NO_CHAIN;
    }
    set_parts_first_triangle_contact(item, chain.first);

    var slot = manifold_of(link);
    for (var facet = chain.first; facet != NONE; facet = triangle_contacts_next(facet)) {
        if slot == NO_MANIFOLD {
            atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
        } else {
            slot = manifolds_next(slot);
        }
        if triangle_contacts_imprint_time(facet) > 0.0 || has(triangle_contacts_triangle(facet), TRIANGLE_AT_BORDER) {
            set_count(HAS_FAST_IMPACTS, 1u);
        }
    }
}
