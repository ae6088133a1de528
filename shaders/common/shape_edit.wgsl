// What has to follow when a slot gets a new or changed shape: the shape becomes active, so that the bounds stage brings
// its proxy up to date, and the dormant pairs of what the slot held are woken.
#import common/counters
#import common/rest_log
#import common/state
#import types/body
#import types/shape

#column read bodies: Body
#column write shapes: Shape
#column read_write proxies: Proxy
#column read_write listed_shapes: u32

// The rest index has a sleeping body's pairs under its island, and those of any other under the shape.
fn wake_pairs_of(slot: u32) {
    set_count(RESTING_SHAPE_EDITED, 1u);
    list_wake_key(shape_key(slot));
    let old_body = proxies_body(slot);
    if has(bodies_flags(old_body), BODY_ASLEEP) {
        list_wake_key(island_key(bodies_island(old_body)));
    }
}

// `proxy_flags` are added to the slot's proxy. With `may_have_rested`, the pairs are woken whatever the proxy's body is
// doing now.
fn replace_shape(slot: u32, shape: Shape, proxy_flags: u32, may_have_rested: bool) {
    set_shapes(slot, shape);
    // The bounds stage copies the shape's other filters to the proxy, but only when it gives the proxy a new box. This
    // one is copied here, since a list of ignored bodies can move within the geometry pool while nothing else changes.
    set_proxies_ignored(slot, shape.ignored);
    let flags = proxies_flags(slot);
    if !has(flags, PROXY_HAS_LEAF) {
        // The tree has a leaf for each slot, and a sort only permutes the leaves that exist. So the leaf with a new
        // slot's own index is still free.
        set_proxies_leaf(slot, slot);
    }
    if !has(flags, PROXY_LISTED) {
        set_listed_shapes(take_place(LISTED_SHAPES), slot);
    }
    // A slot with a box that is not empty held a shape. If that was at rest, it may have dormant pairs. A shape stays
    // listed for a tick after its body has come to rest.
    if has(flags, PROXY_HAS_LEAF) && proxies_lower(slot).x <= proxies_upper(slot).x {
        if may_have_rested || !has(flags, PROXY_LISTED) || !is_awake(bodies_flags(proxies_body(slot))) {
            wake_pairs_of(slot);
        }
    }
    set_proxies_flags(slot, flags | proxy_flags | PROXY_HAS_LEAF | PROXY_LISTED);
}
