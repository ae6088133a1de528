// One invocation per pair that the tick began with, before the search. Copies it to the idle list of pairs if it lives.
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
