// Which shapes may pair. Whatever this depends on makes a proxy fresh when it changes, so a pair is
// filtered once, when it is made.
#import common/math
#import types/shape

var<storage> hulls: array<HullRecord>;

// A binary search of a list of body slots.
fn is_ignored(list: u32, body: u32) -> bool {
    var first = list + 1u;
    var length = hulls[list].data;
    while length > 1u {
        let half = length / 2u;
        first += select(0u, half, hulls[first + half].data <= body);
        length -= half;
    }
    return hulls[first].data == body;
}

// A sensor sees what can move, other sensors aside. Solid shapes meet if one can be pushed.
fn can_meet(a: Proxy, b: Proxy) -> bool {
    let visitor = select(a.flags, b.flags, has(a.flags, SHAPE_SENSOR));
    let is_seen = has(visitor, PROXY_DYNAMIC | PROXY_KINEMATIC) && !has(visitor, SHAPE_SENSOR);
    let is_of_use = select(has(a.flags | b.flags, PROXY_DYNAMIC), is_seen, has(a.flags | b.flags, SHAPE_SENSOR));
    let are_apart = a.body != b.body && (a.group == 0u || a.group != b.group);
    let pass_masks = has(a.category, b.mask) && has(b.category, a.mask);
    return is_of_use && are_apart && pass_masks && !(a.ignored != 0u && b.ignored != 0u && is_ignored(a.ignored, b.body));
}
