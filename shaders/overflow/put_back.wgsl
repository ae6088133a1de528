// The second step of compacting the list of pairs. One invocation is a pair that `overflow/set_aside` copied: it reads
// `kept_pairs` and writes `pairs`.
#import common/counts
#import common/for_each
#import types/contact

var<storage> kept_pairs: array<Pair>;
var<storage, read_write> pairs: array<Pair>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    pairs[item] = kept_pairs[item];
}
