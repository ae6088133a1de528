// Does at once what the later stages of a tick would do for a pair that has ended: it wakes the pair's sleeping bodies,
// frees its manifolds and reports its end. Those stages then find nothing left to do for the pair, so no result
// changes.
#import common/wake_request
#import common/touches
#import types/contact
#import types/shape

var<storage> proxies: array<Proxy>;
var<storage> bodies: array<Body>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> free_manifolds: array<u32>;

fn wake_body_of(shape: u32) {
    let body = bodies[proxies[shape].body];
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
        free_manifolds[take_place(FREE_MANIFOLDS)] = slot;
        manifolds[slot].flags = 0u;
        slot = manifolds[slot].next;
    }
    let ends = select(0u, TOUCH_END, has(pair.link, PAIR_TOUCHING));
    report_touch(pair, ends | select(0u, TOUCH_UNSTREAMED, has(pair.link, PAIR_STREAMED)));
    return (pair.link & ~(PAIR_TOUCHING | PAIR_STREAMED)) | PAIR_DEAD | NO_MANIFOLD;
}
