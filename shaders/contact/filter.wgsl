// Which shapes may pair. Whatever this depends on makes a proxy fresh when it changes, so a pair is
// filtered once, when it is made.
#import common/math
#import geometry/convex

#import types/joint

#column read joint_states: JointState

// A binary search of a list of body slots. A body is in it once for each reason: the user's word, or a
// joint, which counts until it breaks.
fn is_ignored(list: u32, body: u32) -> bool {
    let end = list + 1u + geometry_pool_at(list).data;
    var before = list;
    var length = geometry_pool_at(list).data + 1u;
    while length > 1u {
        let half = length / 2u;
        before += select(0u, half, geometry_pool_at(before + half).data < body);
        length -= half;
    }
    for (var entry = before + 1u; entry < end && geometry_pool_at(entry).data == body; entry++) {
        let joint = geometry_pool_at(entry).vector.x;
        if joint < 0.0 || !has(joint_states_flags(u32(joint)), JOINT_BROKEN) {
            return true;
        }
    }
    return false;
}

// Each is a body, a category, a mask and a group. `ignored` has the two bodies' lists.
fn pass_filters(a: vec4u, b: vec4u, ignored: vec2u) -> bool {
    let are_apart = a.x != b.x && (a.w == 0u || a.w != b.w);
    return are_apart && has(a.y, b.z) && has(b.y, a.z) && !(all(ignored != vec2(0u)) && is_ignored(ignored.x, b.x));
}

fn can_collide(a: Shape, b: Shape) -> bool {
    let are_solid = !has(a.flags | b.flags, SHAPE_SENSOR);
    return are_solid && pass_filters(vec4(a.body, a.category, a.mask, a.group), vec4(b.body, b.category, b.mask, b.group), vec2(a.ignored, b.ignored));
}

// A sensor sees what can move, other sensors aside. Solid shapes meet if one can be pushed.
fn can_meet(a: Proxy, b: Proxy) -> bool {
    let visitor = select(a.flags, b.flags, has(a.flags, SHAPE_SENSOR));
    let is_seen = has(visitor, PROXY_DYNAMIC | PROXY_KINEMATIC) && !has(visitor, SHAPE_SENSOR);
    let is_of_use = select(has(a.flags | b.flags, PROXY_DYNAMIC), is_seen, has(a.flags | b.flags, SHAPE_SENSOR));
    return is_of_use && pass_filters(vec4(a.body, a.category, a.mask, a.group), vec4(b.body, b.category, b.mask, b.group), vec2(a.ignored, b.ignored));
}
