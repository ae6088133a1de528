// One invocation per entry of the dormant list, when its holes are to be closed although nothing wakes. Reads the pair,
// and writes it to `undisturbed_pairs` unless it is a hole.
#import common/counters
#import common/for_each
#import types/contact

#column read dormant_pairs: Pair
#column read_write undisturbed_pairs: Pair

fn item_count() -> u32 {
    return count(DORMANT_PAIRS);
}

fn run(item: u32) {
    let pair = dormant_pairs_at(item);
    if !has(pair.link, PAIR_DEAD) {
        set_undisturbed_pairs(take_place(UNDISTURBED_PAIRS), pair);
    }
}
