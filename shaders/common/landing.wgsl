// The plane that a body lands on in this tick.
//
// The narrow phase follows a body's path as if nothing else stood in it. So one that lands near a seam also meets the
// edge of the next tile, on its way down through the floor. That contact would throw it. Each landing on a face therefore
// notes its plane with the body, and `continuous/cull` gives up the body's contacts with edges that lie in that plane.
#import common/packed_normal
#import common/tick

// A cosine, of about one degree. A normal this close to a face's stands for that face.
const NEARLY_OF_THE_FACE: f32 = 0.9998;

// A plane is one word, so that an atomic maximum picks the same one of several in any order. From the lowest bits up it
// has the normal, the height of the body's origin over the plane, and how early in the tick the body gets there.
const NORMAL_BITS: u32 = 8u;
const HEIGHT_BITS: u32 = 10u;
const TIME_STEPS: f32 = 63.0;
// A normal's coordinate on the octahedron is counted in so many steps each way, from the one after that.
const NORMAL_STEPS: f32 = 127.0;
// The height is counted in so many steps to the slop, and wraps round.
const HEIGHT_STEPS: f32 = 4.0;

// Whether a body comes at a plane fast enough to get further than the slop past it, with some room for gravity.
fn is_landing(normal: vec3f, travel: vec3f) -> bool {
    return dot(travel, normal) < -0.5 * tick.slop;
}

// Whether a contact's plane is worth noting. A body that is sunk would meet the next tile too far down for a graze.
fn is_landing_or_sunk(normal: vec3f, travel: vec3f, gap: f32) -> bool {
    return is_landing(normal, travel) || gap < -0.25 * tick.slop;
}

// It is never zero, which stands for no plane. `gap` is what the body has to close.
fn landing_plane(normal: vec3f, origin_height: f32, gap: f32, travel: vec3f) -> u32 {
    let point = vec2u(round(on_octahedron(normal) * NORMAL_STEPS) + NORMAL_STEPS + 1.0);
    let steps = bitcast<u32>(i32(round(origin_height * HEIGHT_STEPS / tick.slop)));
    let earliness = u32(TIME_STEPS * saturate(1.0 - gap / max(-dot(travel, normal), TINY)));
    let plane = insertBits(point.x | (point.y << NORMAL_BITS), steps, 2u * NORMAL_BITS, HEIGHT_BITS);
    return plane | (earliness << (2u * NORMAL_BITS + HEIGHT_BITS));
}

fn landing_normal(plane: u32) -> vec3f {
    let point = vec2(extractBits(plane, 0u, NORMAL_BITS), extractBits(plane, NORMAL_BITS, NORMAL_BITS));
    return from_octahedron((vec2f(point) - NORMAL_STEPS - 1.0) / NORMAL_STEPS);
}

// Whether a point that is so far above the body's origin lies in the plane, to within the slop.
fn is_in_landing_plane(plane: u32, height: f32) -> bool {
    let steps = bitcast<i32>(plane >> (2u * NORMAL_BITS)) + i32(round(height * HEIGHT_STEPS / tick.slop));
    return abs(extractBits(steps, 0u, HEIGHT_BITS)) < i32(HEIGHT_STEPS);
}
