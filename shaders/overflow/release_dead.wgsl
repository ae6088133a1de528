// Releases the pairs that `pairs/update` has ended. One invocation is a pair of `kept_pairs`. It reads the pair and its
// bodies, and writes the pair's link, its manifolds' flags, the free list of manifolds, wake requests and touch events.
#import common/for_each
#import overflow/release

#column read_write kept_pairs: Pair

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if has(pair.link, PAIR_DEAD) {
        set_kept_pairs_link(item, release(pair));
    }
}
