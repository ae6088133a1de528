// One invocation per queued pair with a level. Gives each of its facets the old manifold with the nearest
// normal, or a new one. Those left over stay in the chain with no points, until the colouring frees them.
#import common/for_counted
#import contact/allocation
#import contact/manifold
#import types/scratch

var<storage> parts: array<Part>;
var<storage> triangle_contacts: array<TriangleContact>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> claims: array<Claims>;

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

// Takes a manifold out of a chain that is not empty.
fn take_nearest(chain: ptr<function, u32>, normal: vec3f) -> u32 {
    var best = vec2(NO_MANIFOLD, *chain);
    var likeness = -FAR;
    var link = best;
    while link.y != NO_MANIFOLD {
        let own = dot(manifolds[link.y].normal, normal);
        best = select(best, link, own > likeness);
        likeness = max(likeness, own);
        link = vec2(link.y, manifolds[link.y].next);
    }
    if best.x == NO_MANIFOLD {
        *chain = manifolds[best.y].next;
    } else {
        manifolds[best.x].next = manifolds[best.y].next;
    }
    return best.y;
}

fn run(item: u32) {
    let index = parts[item].pair;
    let pair = kept_pairs[index];
    let c = local_pair_at_rest(pair);
    var spare = manifold_of(pair.link);
    var first = NO_MANIFOLD;
    var slack = select(0.5 * tick.margin, 0.0, has(pair.link, PAIR_SENSOR));
    var facet = parts[item].first_triangle_contact;
    while facet != NONE {
        let imprint = triangle_contacts[facet].imprint;
        var old: Manifold;
        var slot: u32;
        if spare == NO_MANIFOLD {
            slot = take_manifold();
            old.color = UNCOLORED;
        } else {
            slot = take_nearest(&spare, rotate(conjugate(c.a.rotation), imprint.normal));
            old = manifolds[slot];
        }
        var m = renewed(old, c, imprint);
        m.next = first;
        m.triangle = triangle_contacts[facet].triangle & ~TRIANGLE_AT_BORDER;
        if has(triangle_contacts[facet].triangle, TRIANGLE_AT_BORDER) {
            atomicOr(&claims[c.b.shape.body].votes, VOTE_AT_EDGE);
        }
        manifolds[slot] = m;
        first = slot;
        slack = min(slack, slack_of(c, imprint));
        facet = triangle_contacts[facet].next;
    }
    while spare != NO_MANIFOLD {
        let next = manifolds[spare].next;
        manifolds[spare].flags = 0u;
        manifolds[spare].next = first;
        first = spare;
        spare = next;
    }
    kept_pairs[index].link = (pair.link & ~NO_MANIFOLD) | first;
    kept_pairs[index].slack = slack;
}
