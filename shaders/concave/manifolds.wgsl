// One invocation per queued pair with a concave shape. It reads the pair's shapes and bodies, its old manifolds, and
// the merged triangle contacts that `concave/combine` has left with its first subtree task. It builds a manifold from
// each contact, and writes the pair's new list of manifolds and its slack. If the convex shape is coming at an edge
// with no triangle across it, the kernel sets VOTE_AT_EDGE in its body's `claims`, so that `continuous/cull` checks
// that body's contacts with edges.
//
// Each contact takes over the old manifold with the nearest normal, or else a new slot. Old manifolds that are left
// over stay in the list with no points, until the colouring frees them.
#import common/for_counted
#import contact/allocation
#import contact/manifold
#import types/scratch

#column read subtree_tasks: SubtreeTask
#column read triangle_contacts: TriangleContact
#column read_write manifolds: Manifold
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

// Unlinks and returns the manifold whose normal is nearest `normal`, which is in the frame of body a. The list that
// starts at `head` must not be empty.
fn take_nearest(head: ptr<function, u32>, normal: vec3f) -> u32 {
    var best = *head;
    var before_best = NO_MANIFOLD;
    var best_cosine = -FAR;
    var slot = *head;
    var previous = NO_MANIFOLD;
    while slot != NO_MANIFOLD {
        let cosine = dot(manifolds_normal(slot), normal);
        let is_better = cosine > best_cosine;
        best = select(best, slot, is_better);
        before_best = select(before_best, previous, is_better);
        best_cosine = max(best_cosine, cosine);
        previous = slot;
        slot = manifolds_next(slot);
    }
    if before_best == NO_MANIFOLD {
        *head = manifolds_next(best);
    } else {
        set_manifolds_next(before_best, manifolds_next(best));
    }
    return best;
}

fn run(item: u32) {
    let index = subtree_tasks_pair(item);
    let pair = kept_pairs_at(index);
    let local = local_pair_at_rest(pair);
    var old_head = manifold_of(pair.link);
    var new_head = NO_MANIFOLD;
    // Only the triangles within the margin were looked at, so the slack is at most half of that. A sensor has none, and
    // is tested again in the next tick.
    var slack = select(0.5 * tick.margin, 0.0, has(pair.link, PAIR_SENSOR));
    var contact = subtree_tasks_first_triangle_contact(item);
    while contact != NONE {
        let contact_patch = triangle_contacts_contact_patch(contact);
        var old: Manifold;
        var slot: u32;
        if old_head == NO_MANIFOLD {
            slot = take_manifold();
            old.color = UNCOLORED;
        } else {
            slot = take_nearest(&old_head, rotate(conjugate(local.a.rotation), contact_patch.normal));
            old = manifolds_at(slot);
        }
        var manifold = build_manifold(old, local, contact_patch);
        manifold.next = new_head;
        manifold.triangle = triangle_contacts_triangle(contact) & ~TRIANGLE_AT_BORDER;
        if has(triangle_contacts_triangle(contact), TRIANGLE_AT_BORDER) {
            atomicOr(&claims[local.b.shape.body].votes, VOTE_AT_EDGE);
        }
        set_manifolds(slot, manifold);
        new_head = slot;
        slack = min(slack, slack_of(local, contact_patch));
        contact = triangle_contacts_next(contact);
    }
    while old_head != NO_MANIFOLD {
        let next = manifolds_next(old_head);
        set_manifolds_flags(old_head, manifolds_flags(old_head) & ~MANIFOLD_POINTS);
        set_manifolds_next(old_head, new_head);
        new_head = old_head;
        old_head = next;
    }
    set_kept_pairs_link(index, (pair.link & ~NO_MANIFOLD) | new_head);
    set_kept_pairs_slack(index, slack);
}
