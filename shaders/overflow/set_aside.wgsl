// The first step of compacting the list of pairs, before the search for new ones. One invocation is a pair that the
// tick began with. If the pair has not ended, it is copied from `pairs` to `kept_pairs`, which is unused at this point.
#import common/counters
#import common/for_each
#import types/contact

var<storage> pairs: array<Pair>;
var<storage, read_write> kept_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(PAIRS);
}

fn run(item: u32) {
    let pair = pairs[item];
    if !has(pair.link, PAIR_DEAD) {
        kept_pairs[take_place(KEPT_PAIRS)] = pair;
    }
}
