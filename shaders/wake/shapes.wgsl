// One invocation per candidate, if any island has been asked to wake. Makes a shape active if its body woke.
//
// Reads the shape and its body's flags. Writes the proxy's flags and `woken_shapes`, which is the active list whose
// counter is `launch.index`.
#import types/body
#import types/shape
#import wake/candidates

#column read shapes: Shape
#column read bodies: Body
#column read_write proxies: Proxy
#buffer read_write woken_shapes: array<u32>

fn item_count() -> u32 {
    return count(ALL_SHAPES);
}

fn run(place: u32) {
    let slot = candidate(place, RESTING_SHAPE);
    if slot == NONE {
        return;
    }
    let flags = proxies_flags(slot);
    let is_inactive_shape = shapes_at(slot).kind != SHAPE_NONE && !has(flags, PROXY_LISTED);
    if is_inactive_shape && has(bodies_flags(shapes_body(slot)), BODY_WOKE) && is_first_to_wake(RESTING_SHAPE, slot) {
        woken_shapes[take_place(launch.index)] = slot;
        set_proxies_flags(slot, flags | PROXY_LISTED);
    }
}
