// Releases the pairs that `pairs/update` is going to end, before the search for new ones. One invocation is a pair that
// the tick began with. It reads the pair, its proxies and its bodies, and writes the pair's link, its manifolds' flags,
// the free list of manifolds, wake requests and touch events.
#import common/for_each
#import geometry/bounds
#import overflow/release

#column read_write pairs: Pair

fn item_count() -> u32 {
    return count(PAIRS);
}

fn run(item: u32) {
    let pair = pairs_at(item);
    let a = proxies_at(pair.a);
    let b = proxies_at(pair.b);
    if has(a.flags | b.flags, PROXY_FRESH) || !overlaps(Bounds(a.lower, a.upper), Bounds(b.lower, b.upper)) {
        set_pairs_link(item, release(pair));
    }
}
