// One invocation per active pair, after the narrow phase, if any active pair has a sleeping body. A pair is active
// because something in it is awake or has been edited. So if the pair has a manifold, or has just lost one, its
// sleeping body has to wake.
//
// Reads the pair, its proxies and their bodies. Writes wake requests.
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

fn wake_body_of(shape: u32) {
    let body = bodies_at(proxies_body(shape));
    if is_dynamic_sleeper(body.flags) {
        request_wake(body);
    }
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    // A pair that has just parted keeps its link until `color/gather` frees the manifold.
    if manifold_of(pair.link) != NO_MANIFOLD {
        wake_body_of(pair.a);
        wake_body_of(pair.b);
    }
}
