// One invocation per uploaded shape. Puts it in its slot and lists it, so that its proxy is brought up to date.
#import common/counters
#import common/for_each
#import types/shape

#buffer read shape_writes: array<ShapeWrite>
#column write shapes: Shape
#column read_write proxies: Proxy
#column read_write listed_shapes: u32

fn item_count() -> u32 {
    return arrayLength(&shape_writes);
}

fn run(item: u32) {
    let slot = shape_writes[item].slot;
    set_shapes(slot, shape_writes[item].shape);

    // A list of ignored bodies can move with nothing else changing.
    set_proxies_ignored(slot, shape_writes[item].shape.ignored);
    let flags = proxies_flags(slot);
    if !has(flags, PROXY_PLANTED) {
        // The leaves are a permutation of the slots in use, and a new slot extends both alike.
        set_proxies_leaf(slot, slot);
    }
    if !has(flags, PROXY_LISTED) {
        set_listed_shapes(take_place(LISTED_SHAPES), slot);
        // What was in the slot was at rest, so it may have dormant pairs.
        if has(flags, PROXY_PLANTED) && proxies_lower(slot).x <= proxies_upper(slot).x {
            set_count(RESTING_SHAPE_EDITED, 1u);
        }
    }
    set_proxies_flags(slot, flags | shape_writes[item].flags | PROXY_PLANTED | PROXY_LISTED);
}
