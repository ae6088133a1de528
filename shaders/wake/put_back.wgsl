// One invocation per pair that `wake/pairs` or `wake/set_aside` has left dormant. Reads the pair from
// `undisturbed_pairs` and writes it back to the dormant list, which then has no holes. The host joins an entry point.
#import common/counts
#import types/contact

#column read undisturbed_pairs: Pair
#column read_write dormant_pairs: Pair

fn item_count() -> u32 {
    return count(UNDISTURBED_PAIRS);
}

fn run(item: u32) {
    set_dormant_pairs(item, undisturbed_pairs_at(item));
}
