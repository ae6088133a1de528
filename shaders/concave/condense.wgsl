// One invocation per part. Drops the facets that have no points, and merges the rest.
#import common/counts
#import common/for_counted
#import concave/cluster

var<storage, read_write> parts: array<Part>;

fn item_count() -> u32 {
    return count(ALL_PARTS);
}

fn run(item: u32) {
    var chain = NO_CHAIN;
    var facet = parts[item].first_triangle_contact;
    while facet != NONE {
        let next = triangle_contacts[facet].next;
        if triangle_contacts[facet].imprint.count > 0u {
            chain = joined(chain, Chain(facet, facet, 1u));
        }
        facet = next;
    }
    chain = clustered(ended(chain));
    parts[item].first_triangle_contact = chain.first;
    parts[item].last_triangle_contact = chain.last;
}
