// One invocation per pair whose cores overlap, and have few enough faces and edges for one invocation to test every
// separating axis: see MAX_SMALL_SAT_WORK in `narrow/decide`. It reads the pair's shapes and bodies, writes their axis
// of least overlap to `axes`, and queues the pair for a manifold.
#import common/for_counted
#import narrow/overlap
#import narrow/result

fn item_count() -> u32 {
    return count(QUEUE_SMALL_HULLS);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(QUEUE_SMALL_HULLS, item));
    let pair = kept_pairs_at(index);
    let local = local_pair_of(pair);
    let axis = overlap_axis(local, 0u, 1u);
    // The shapes overlap already, so their time of impact is zero.
    request_manifold(index, pair, local, refined_normal(local, axis), 0.0);
}
