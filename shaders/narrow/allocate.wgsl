// One invocation per pair of the queue `launch.index`. Gives it an empty manifold if it has none.
#import common/counters
#import common/for_counted
#import common/queues
#import contact/allocation

var<storage> queues: array<u32>;
var<storage, read_write> kept_pairs: array<Pair>;
var<storage, read_write> manifolds: array<Manifold>;

fn item_count() -> u32 {
    return count(launch.index);
}

fn run(item: u32) {
    let index = queues[queue_slot(launch.index, item)];
    let link = kept_pairs[index].link;
    if manifold_of(link) != NO_MANIFOLD {
        return;
    }
    let slot = take_manifold();
    kept_pairs[index].link = (link & ~NO_MANIFOLD) | slot;
    manifolds[slot].color = UNCOLORED;
    manifolds[slot].flags = 0u;
}
