// One invocation per shape slot, if any alarm has sounded. Lists the shapes of the bodies that woke, in
// the list that the counter `launch.index` measures.
#import common/counters
#import common/for_counted
#import types/body
#import types/shape

#sheet shapes: Shape
var<storage> bodies: array<Body>;
var<storage, read_write> proxies: array<Proxy>;
var<storage, read_write> woken_shapes: array<u32>;

fn item_count() -> u32 {
    return tick.leaf_count;
}

fn run(slot: u32) {
    let flags = proxies[slot].flags;
    if shapes_at(slot).kind != SHAPE_NONE && !has(flags, PROXY_LISTED) && has(bodies[shapes_at(slot).body].flags, BODY_WOKE) {
        woken_shapes[take_place(launch.index)] = slot;
        proxies[slot].flags = flags | PROXY_LISTED;
    }
}
