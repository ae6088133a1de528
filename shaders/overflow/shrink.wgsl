// Takes the place of the broad phase in a tick that has no room for its new pairs. One invocation is a proxy that has
// moved. It reads the proxy, and writes it back with its box cut down to the part that its old box covered too. It also
// keeps the shape in the next tick's active list.
//
// A pair has to exist exactly while its two fat boxes overlap. Boxes that have only shrunk make no new overlap, so that
// invariant holds with no search. The next tick finds these boxes too small for their shapes, and searches with new
// ones.
#import common/counters
#import common/for_counted
#import geometry/bounds
#import types/shape

#column read moved_shapes: u32
#column read_write proxies: Proxy
#column read_write kept_shapes: u32

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    var proxy = proxies_at(slot);
    let exists = proxy.lower.x <= proxy.upper.x;
    // A shape at rest is in no active list, so the next tick would not restore its box.
    if exists && !has(proxy.flags, PROXY_LISTED) {
        set_kept_shapes(take_place(KEPT_SHAPES), slot);
        proxy.flags |= PROXY_LISTED;
    }
    var both = Bounds(max(proxy.lower, proxy.old_lower), min(proxy.upper, proxy.old_upper));
    if has(proxy.flags, PROXY_FRESH) || any(both.lower > both.upper) {
        both = EMPTY;
    }
    proxy.lower = both.lower;
    proxy.upper = both.upper;
    set_proxies(slot, proxy);
}
