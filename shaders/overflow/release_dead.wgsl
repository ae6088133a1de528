// One invocation per pair, after `pairs/update`. Releases it if that has ended it.
#import common/for_each
#import overflow/release

var<storage, read_write> kept_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    let pair = kept_pairs[item];
    if has(pair.link, PAIR_DEAD) {
        kept_pairs[item].link = release(pair);
    }
}
