// One invocation per uploaded shape. Puts it in its slot and lists it, so that its proxy is brought up to date.
#import common/counters
#import common/for_each
#import types/shape

var<storage> shape_writes: array<ShapeWrite>;
#sheet shapes: Shape
var<storage, read_write> proxies: array<Proxy>;
var<storage, read_write> listed_shapes: array<u32>;

fn item_count() -> u32 {
    return arrayLength(&shape_writes);
}

fn run(item: u32) {
    let slot = shape_writes[item].slot;
    set_shapes(slot, shape_writes[item].shape);

    // A list of ignored bodies can move with nothing else changing.
    proxies[slot].ignored = shape_writes[item].shape.ignored;
    let flags = proxies[slot].flags;
    if !has(flags, PROXY_PLANTED) {
        // The leaves are a permutation of the slots in use, and a new slot extends both alike.
        proxies[slot].leaf = slot;
    }
    if !has(flags, PROXY_LISTED) {
        listed_shapes[take_place(LISTED_SHAPES)] = slot;
        // What was in the slot was at rest, so it may have dormant pairs.
        if has(flags, PROXY_PLANTED) && proxies[slot].lower.x <= proxies[slot].upper.x {
            set_count(RESTING_SHAPE_EDITED, 1u);
        }
    }
    proxies[slot].flags = flags | shape_writes[item].flags | PROXY_PLANTED | PROXY_LISTED;
}
