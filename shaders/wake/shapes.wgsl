// One invocation per shape slot, if any island has been asked to wake. Makes the shape active if its body woke.
//
// Reads the shape and its body's flags. Writes the proxy's flags and `woken_shapes`, which is the active list whose
// counter is `launch.index`.
#import common/counters
#import common/for_counted
#import types/body
#import types/shape

#column read shapes: Shape
#column read bodies: Body
#column read_write proxies: Proxy
#buffer read_write woken_shapes: array<u32>

fn item_count() -> u32 {
    return tick.leaf_count;
}

fn run(slot: u32) {
    let flags = proxies_flags(slot);
    let is_inactive_shape = shapes_at(slot).kind != SHAPE_NONE && !has(flags, PROXY_LISTED);
    if is_inactive_shape && has(bodies_flags(shapes_at(slot).body), BODY_WOKE) {
        woken_shapes[take_place(launch.index)] = slot;
        set_proxies_flags(slot, flags | PROXY_LISTED);
    }
}
