// One invocation per pair, if any has a sleeper. An active pair is one that something awake or edited is
// in, so if it has a manifold, or has just lost one, its sleeper has to wake.
#import common/wake_request
#import common/for_counted
#import types/contact
#import types/shape

var<storage> kept_pairs: array<Pair>;
var<storage> proxies: array<Proxy>;
var<storage> bodies: array<Body>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn rouse(shape: u32) {
    let body = bodies[proxies[shape].body];
    if is_dynamic_sleeper(body.flags) {
        request_wake(body);
    }
}

fn run(item: u32) {
    let pair = kept_pairs[item];
    if manifold_of(pair.link) != NO_MANIFOLD {
        rouse(pair.a);
        rouse(pair.b);
    }
}
