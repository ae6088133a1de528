// One invocation per pair of small, overlapping cores. Finds the axis of least overlap.
#import common/for_counted
#import narrow/overlap
#import narrow/result

fn item_count() -> u32 {
    return count(QUEUE_SMALL_HULLS);
}

fn run(item: u32) {
    let index = queues_at(queue_slot(QUEUE_SMALL_HULLS, item));
    let pair = kept_pairs_at(index);
    let couple = local_pair_of(pair);
    meet(index, pair, couple, exact_normal(couple, rough_axis(couple, 0u, 1u)), 0.0);
}
