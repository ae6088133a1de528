// One invocation per dormant pair, if anything that was at rest has stirred. Returns the pair to the list
// that the counter `launch.index` measures if it is affected, and otherwise sets it aside.
#import common/counters
#import common/for_each
#import common/state
#import types/body
#import types/contact
#import types/shape

var<storage> dormant_pairs: array<Pair>;
var<storage> proxies: array<Proxy>;
var<storage> bodies: array<Body>;
var<storage, read_write> woken_pairs: array<Pair>;
var<storage, read_write> undisturbed_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(DORMANT_PAIRS);
}

fn stirs(shape: u32) -> bool {
    let flags = bodies[proxies[shape].body].flags;
    return has(proxies[shape].flags, PROXY_EDITED) || is_awake(flags) || has(flags, BODY_WOKE);
}

fn run(item: u32) {
    let pair = dormant_pairs[item];
    if stirs(pair.a) || stirs(pair.b) {
        woken_pairs[take_place(launch.index)] = pair;
    } else {
        undisturbed_pairs[take_place(UNDISTURBED_PAIRS)] = pair;
    }
}
