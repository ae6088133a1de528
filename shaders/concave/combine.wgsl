// One invocation per queued pair with a concave shape. It reads and merges the triangle contacts of the subtree tasks
// that the pair has left, and writes the merged list to the first task. It reads the pair's chain of manifolds, and
// counts how many more the pair needs. For a sensor it leaves the list empty, and writes to `kept_pairs` whether the
// shape is inside.
#import common/counters
#import common/for_counted
#import concave/task_lists
#import types/contact

#column read manifolds: Manifold
#column read_write kept_pairs: Pair

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

fn run(item: u32) {
    var list = merge_tasks(item, NONE);
    let index = subtree_tasks_pair(item);
    let link = kept_pairs_link(index);
    if has(link, PAIR_SENSOR) {
        set_kept_pairs_link(index, (link & ~PAIR_INSIDE) | select(0u, PAIR_INSIDE, list.first != NONE));
        list = EMPTY_LIST;
    }
    set_subtree_tasks_first_triangle_contact(item, list.first);

    var slot = manifold_of(link);
    for (var contact = list.first; contact != NONE; contact = triangle_contacts_next(contact)) {
        if slot == NO_MANIFOLD {
            atomicAdd(&counters[WANTED_MANIFOLDS], 1u);
        } else {
            slot = manifolds_next(slot);
        }
        // `continuous/cull` has to look at speculative contacts, and at those with a border.
        let is_speculative = triangle_contacts_contact_patch_time(contact) > 0.0;
        if is_speculative || has(triangle_contacts_triangle(contact), TRIANGLE_AT_BORDER) {
            set_count(HAS_FAST_IMPACTS, 1u);
        }
    }
}
