// One invocation per part. Drops the facets that have no points, and merges the rest.
#import common/counts
#import common/for_counted
#import concave/cluster

#column read_write parts: Part

fn item_count() -> u32 {
    return count(ALL_PARTS);
}

fn run(item: u32) {
    var chain = NO_CHAIN;
    var facet = parts_first_triangle_contact(item);
    while facet != NONE {
        let next = triangle_contacts_next(facet);
        if triangle_contacts_imprint_count(facet) > 0u {
            chain = joined(chain, Chain(facet, facet, 1u));
        }
        facet = next;
    }
    chain = clustered(ended(chain));
    set_parts_first_triangle_contact(item, chain.first);
    set_parts_last_triangle_contact(item, chain.last);
}
