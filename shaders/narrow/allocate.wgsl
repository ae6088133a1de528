// One invocation per pair of the queue `launch.index`. If the pair has no manifold, it takes a slot for one.
//
// Reads the queue, the pair's link in `kept_pairs` and the free list. Writes the slot to that link, and resets only the
// manifold's colour and its flags, which hold the number of points. `narrow/manifold` then builds the rest.
#import common/counters
#import common/for_counted
#import common/queues
#import contact/allocation

#column read queues: u32
#column read_write kept_pairs: Pair
#column read_write manifolds: Manifold

fn item_count() -> u32 {
    return count(launch.index);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(launch.index, item));
    let link = kept_pairs_link(index);
    if manifold_of(link) != NO_MANIFOLD {
        return;
    }
    let slot = take_manifold();
    set_kept_pairs_link(index, (link & ~NO_MANIFOLD) | slot);
    set_manifolds_color(slot, UNCOLORED);
    set_manifolds_flags(slot, 0u);
}
