// One invocation per moved proxy, once its pairs are up to date. It reads the proxy's box and writes it as the old box,
// which the next search compares with. It also clears the proxy's flags that last for one tick.
#import common/counts
#import common/for_counted
#import types/shape

#column read moved_shapes: u32
#column read_write proxies: Proxy

const ONE_TICK_FLAGS: u32 = PROXY_MOVED | PROXY_EDITED | PROXY_FRESH | PROXY_SPINS | PROXY_RESHAPED;

fn item_count() -> u32 {
    return count(MOVED_SHAPES);
}

fn run(item: u32) {
    let slot = moved_shapes_at(item);
    set_proxies_old_lower(slot, proxies_lower(slot));
    set_proxies_old_upper(slot, proxies_upper(slot));
    set_proxies_flags(slot, proxies_flags(slot) & ~ONE_TICK_FLAGS);
}
