// One invocation per pair, if any has a sleeper. An active pair is one that something awake or edited is
// in, so if it has a manifold, or has just lost one, its sleeper has to wake.
#import common/wake_request
#import common/for_counted
#import types/contact
#import types/shape

#column read kept_pairs: Pair
#column read proxies: Proxy
#column read bodies: Body

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn rouse(shape: u32) {
    let body = bodies_at(proxies_body(shape));
    if is_dynamic_sleeper(body.flags) {
        request_wake(body);
    }
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    if manifold_of(pair.link) != NO_MANIFOLD {
        rouse(pair.a);
        rouse(pair.b);
    }
}
