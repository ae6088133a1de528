// Collision filtering: which shapes may pair.
//
// A change to anything that these tests read marks the proxy as fresh, which ends its pairs and finds them again. So a
// pair is filtered only once, when it is made.
#import common/math
#import geometry/convex
#import types/joint

#column read joint_states: JointState

// The fields that filtering reads, which a shape and its proxy both have.
struct CollisionFilter {
    body: u32,
    category: u32,
    mask: u32,
    // Shapes of one group pass through each other, unless the group is zero.
    group: u32,
    // The first record of the list of bodies that this shape's body ignores, or zero if there is no list.
    ignored: u32,
}

fn filter_of_shape(shape: Shape) -> CollisionFilter {
    return CollisionFilter(shape.body, shape.category, shape.mask, shape.group, shape.ignored);
}

fn filter_of_proxy(proxy: Proxy) -> CollisionFilter {
    return CollisionFilter(proxy.body, proxy.category, proxy.mask, proxy.group, proxy.ignored);
}

// Whether a list of ignored bodies holds a body. The list's first record counts the entries, which follow in the order
// of their bodies' slots. A body has an entry for each reason: a joint, which counts until it breaks, or the user's own
// request, which has a negative joint slot.
fn is_ignored(list: u32, body: u32) -> bool {
    let end = list + 1u + geometry_pool_at(list).data;
    // A binary search finds the last record before the body's entries.
    var before = list;
    var remaining = geometry_pool_at(list).data + 1u;
    while remaining > 1u {
        let half = remaining / 2u;
        before += select(0u, half, geometry_pool_at(before + half).data < body);
        remaining -= half;
    }
    for (var entry = before + 1u; entry < end && geometry_pool_at(entry).data == body; entry++) {
        let joint = geometry_pool_at(entry).vector.x;
        if joint < 0.0 || !has(joint_states_flags(u32(joint)), JOINT_BROKEN) {
            return true;
        }
    }
    return false;
}

fn pass_filters(a: CollisionFilter, b: CollisionFilter) -> bool {
    let are_unrelated = a.body != b.body && (a.group == 0u || a.group != b.group);
    // Ignoring is mutual, so one list is searched, and only if both bodies have one.
    let both_have_lists = all(vec2(a.ignored, b.ignored) != vec2(0u));
    return are_unrelated
        && has(a.category, b.mask)
        && has(b.category, a.mask)
        && !(both_have_lists && is_ignored(a.ignored, b.body));
}

// Whether two shapes can push on each other.
fn can_collide(a: Shape, b: Shape) -> bool {
    let are_solid = !has(a.flags | b.flags, SHAPE_SENSOR);
    return are_solid && pass_filters(filter_of_shape(a), filter_of_shape(b));
}

// Whether two proxies may form a pair. A sensor pairs with whatever can move, except another sensor. Two solid shapes
// pair if one of them is dynamic.
fn can_pair(a: Proxy, b: Proxy) -> bool {
    let either = a.flags | b.flags;
    let visitor_flags = select(a.flags, b.flags, has(a.flags, SHAPE_SENSOR));
    let is_sensed = has(visitor_flags, PROXY_DYNAMIC | PROXY_KINEMATIC) && !has(visitor_flags, SHAPE_SENSOR);
    let is_needed = select(has(either, PROXY_DYNAMIC), is_sensed, has(either, SHAPE_SENSOR));
    return is_needed && pass_filters(filter_of_proxy(a), filter_of_proxy(b));
}
