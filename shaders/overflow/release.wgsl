// Does at once what the later stages of a tick would do for a pair that has ended: it wakes the pair's sleeping bodies,
// frees its manifolds and reports its end. Those stages then find nothing left to do for the pair, so no result
// changes.
#import common/wake_request
#import common/touches
#import constraint/held_colors
#import types/shape

#column read proxies: Proxy
#column read bodies: Body

fn wake_body_of(shape: u32) {
    let body = bodies_at(proxies_body(shape));
    if is_dynamic_sleeper(body.flags) {
        request_wake(body);
    }
}

// Returns the pair's new link.
fn release(pair: Pair) -> u32 {
    var slot = manifold_of(pair.link);
    if slot != NO_MANIFOLD {
        wake_body_of(pair.a);
        wake_body_of(pair.b);
    }
    while slot != NO_MANIFOLD {
        free_manifold(slot);
        slot = manifolds_next(slot);
    }
    let ends = select(0u, TOUCH_END, has(pair.link, PAIR_TOUCHING));
    report_touch(pair, ends | select(0u, TOUCH_UNSTREAMED, has(pair.link, PAIR_STREAMED)));
    return (pair.link & ~(PAIR_TOUCHING | PAIR_STREAMED)) | PAIR_DEAD | NO_MANIFOLD;
}
