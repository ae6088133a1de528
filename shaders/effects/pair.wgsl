// What the kernels that convert hits and contacts to the public layouts share.
#import common/for_all
#import common/public
#import common/tick
#import types/gameplay
#import types/shape

#uniform origin: Viewpoint
#uniform public_events: TalusEvents
#column read shapes: Shape

// The shape of the lower slot comes first, as it does in events.
fn in_order(a: u32, b: u32) -> vec2u {
    return vec2(min(a, b), max(a, b));
}

// The factor that makes a vector from shape a to shape b go from the first shape to the second.
fn direction_of(a: u32, b: u32) -> f32 {
    return select(-1.0, 1.0, a < b);
}

fn bodies_of(pair: vec2u) -> vec2u {
    return vec2(shapes_body(pair.x), shapes_body(pair.y));
}

// `launch.mode` is one in a planar world, whose points are moved onto the plane.
fn point_at(cell: vec3i, offset: vec3f) -> vec3f {
    return seen_from(origin, cell, vec3(offset.xy, offset.z * f32(1u - launch.mode)));
}
