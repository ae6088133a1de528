// One invocation per queued pair with a level. Gives each of its facets the old manifold with the nearest
// normal, or a new one. Those left over stay in the chain with no points, until the colouring frees them.
#import common/for_counted
#import contact/allocation
#import contact/manifold
#import types/scratch

#column read parts: Part
#column read triangle_contacts: TriangleContact
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

// Takes a manifold out of a chain that is not empty.
fn take_nearest(chain: ptr<function, u32>, normal: vec3f) -> u32 {
    var best = vec2(NO_MANIFOLD, *chain);
    var likeness = -FAR;
    var link = best;
    while link.y != NO_MANIFOLD {
        let own = dot(manifolds_normal(link.y), normal);
        best = select(best, link, own > likeness);
        likeness = max(likeness, own);
        link = vec2(link.y, manifolds_next(link.y));
    }
    if best.x == NO_MANIFOLD {
        *chain = manifolds_next(best.y);
    } else {
        set_manifolds_next(best.x, manifolds_next(best.y));
    }
    return best.y;
}

fn run(item: u32) {
    let index = parts_pair(item);
    let pair = kept_pairs_at(index);
    let c = local_pair_at_rest(pair);
    var spare = manifold_of(pair.link);
    var first = NO_MANIFOLD;
    var slack = select(0.5 * tick.margin, 0.0, has(pair.link, PAIR_SENSOR));
    var facet = parts_first_triangle_contact(item);
    while facet != NONE {
        let imprint = triangle_contacts_imprint(facet);
        var old: Manifold;
        var slot: u32;
        if spare == NO_MANIFOLD {
            slot = take_manifold();
            old.color = UNCOLORED;
        } else {
            slot = take_nearest(&spare, rotate(conjugate(c.a.rotation), imprint.normal));
            old = manifolds_at(slot);
        }
        var m = renewed(old, c, imprint);
        m.next = first;
        m.triangle = triangle_contacts_triangle(facet) & ~TRIANGLE_AT_BORDER;
        if has(triangle_contacts_triangle(facet), TRIANGLE_AT_BORDER) {
            atomicOr(&claims[c.b.shape.body].votes, VOTE_AT_EDGE);
        }
        set_manifolds(slot, m);
        first = slot;
        slack = min(slack, slack_of(c, imprint));
        facet = triangle_contacts_next(facet);
    }
    while spare != NO_MANIFOLD {
        let next = manifolds_next(spare);
        set_manifolds_flags(spare, 0u);
        set_manifolds_next(spare, first);
        first = spare;
        spare = next;
    }
    set_kept_pairs_link(index, (pair.link & ~NO_MANIFOLD) | first);
    set_kept_pairs_slack(index, slack);
}
