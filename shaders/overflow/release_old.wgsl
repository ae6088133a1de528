// One invocation per pair that the tick began with, before the search. Releases it if `pairs/update` would end it.
#import common/for_each
#import geometry/bounds
#import overflow/release

var<storage, read_write> pairs: array<Pair>;

fn item_count() -> u32 {
    return count(PAIRS);
}

fn run(item: u32) {
    let pair = pairs[item];
    let a = proxies[pair.a];
    let b = proxies[pair.b];
    if has(a.flags | b.flags, PROXY_FRESH) || !overlaps(Bounds(a.lower, a.upper), Bounds(b.lower, b.upper)) {
        pairs[item].link = release(pair);
    }
}
