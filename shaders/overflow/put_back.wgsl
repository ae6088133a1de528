// The second step of compacting the list of pairs. One invocation is a pair that `overflow/set_aside` copied: it reads
// `kept_pairs` and writes `pairs`.
#import common/counts
#import common/for_each
#import types/contact

#column read kept_pairs: Pair
#column read_write pairs: Pair

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    set_pairs(item, kept_pairs_at(item));
}
