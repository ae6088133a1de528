// One invocation per queued pair with a level. Merges the facets of all its parts into its first part's,
// and asks for a manifold for each.
#import common/counters
#import common/for_counted
#import concave/cluster
#import types/contact

var<storage> manifolds: array<Manifold>;
var<storage, read_write> parts: array<Part>;
var<storage, read_write> kept_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

fn run(item: u32) {
    var chain = NO_CHAIN;
    for (var place = item; place != NONE; place = parts[place].next) {
        let part = parts[place];
        chain = joined(chain, Chain(part.first_triangle_contact, part.last_triangle_contact, u32(part.first_triangle_contact != NONE)));
    }
    // The length counts parts. One part alone has been merged already.
    chain = clustered(chain);

    let index = parts[item].pair;
    let link = kept_pairs[index].link;
    if has(link, PAIR_SENSOR) {
        kept_pairs[index].link = (link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, chain.first != NONE);
        chain = NO_CHAIN;
    }
    parts[item].first_triangle_contact = chain.first;

    var slot = manifold_of(link);
    for (var facet = chain.first; facet != NONE; facet = triangle_contacts[facet].next) {
        if slot == NO_MANIFOLD {
            atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
        } else {
            slot = manifolds[slot].next;
        }
        if triangle_contacts[facet].imprint.time > 0.0 || has(triangle_contacts[facet].triangle, TRIANGLE_AT_BORDER) {
            set_count(HAS_FAST_IMPACTS, 1u);
        }
    }
}
