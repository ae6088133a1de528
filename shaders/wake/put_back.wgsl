// One invocation per pair that stays dormant. Puts it back, which closes the gaps in the list.
#import common/counts
#import common/for_counted
#import types/contact

var<storage> undisturbed_pairs: array<Pair>;
var<storage, read_write> dormant_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(UNDISTURBED_PAIRS);
}

fn run(item: u32) {
    dormant_pairs[item] = undisturbed_pairs[item];
}
