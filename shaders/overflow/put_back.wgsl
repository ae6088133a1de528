// One invocation per pair that `overflow/set_aside` copied. Puts it back, which closes the gaps in the list.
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
