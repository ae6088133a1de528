// The first step of compacting the list of pairs, before the search for new ones. One invocation is a pair that the
// tick began with. It reads the pair from `pairs`, and unless the pair has ended, writes it to `kept_pairs`, which is
// unused at this point.
#import common/counters
#import common/for_each
#import types/contact

#column read pairs: Pair
#column read_write kept_pairs: Pair

fn item_count() -> u32 {
    return count(PAIRS);
}

fn run(item: u32) {
    let pair = pairs_at(item);
    if !has(pair.link, PAIR_DEAD) {
        set_kept_pairs(take_place(KEPT_PAIRS), pair);
    }
}
