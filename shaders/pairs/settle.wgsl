// One invocation per moved proxy. Its pairs are up to date, so its box becomes the old one.
#import common/counts
#import common/for_counted
#import types/shape

var<storage> moved_shapes: array<u32>;
var<storage, read_write> proxies: array<Proxy>;

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes[item];
    proxies[slot].old_lower = proxies[slot].lower;
    proxies[slot].old_upper = proxies[slot].upper;
    proxies[slot].flags &= ~(PROXY_MOVED | PROXY_EDITED | PROXY_FRESH | PROXY_SPINS | PROXY_RESHAPED);
}
