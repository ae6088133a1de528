// The plane that a body lands on in this tick.
//
// The narrow phase follows a body's path as if nothing else stood in it. So a body that lands near a seam also meets
// the edge of the next tile, on its way down through the floor, and that contact would throw it. Each landing on a face
// therefore stores its plane with the body, and `continuous/cull` drops the body's contacts with edges that lie in that
// plane.
#import common/packed_normal
#import common/tick

// The cosine of about one degree. A contact normal that is this close to a face's normal counts as a contact with that
// face.
const NEARLY_OF_THE_FACE: f32 = 0.9998;

// A plane is packed into one word, so that an atomic maximum picks the same one of several in any order. From the
// lowest bits up the word holds the normal, the height of the body's origin over the plane, and how early in the tick
// the body arrives.
const NORMAL_BITS: u32 = 8u;
const HEIGHT_BITS: u32 = 10u;
// The earliness is quantised to this many steps, which fill the six bits that are left.
const TIME_STEPS: f32 = 63.0;
// Each octahedral coordinate of the normal is quantised to this many steps on either side of zero, and stored from 1
// upward.
const NORMAL_STEPS: f32 = 127.0;
// The height is quantised to this many steps per slop, and wraps round.
const HEIGHT_STEPS: f32 = 4.0;

// Whether a body comes at a plane fast enough to get further than the slop past it, with some room for gravity.
fn is_landing(normal: vec3f, travel: vec3f) -> bool {
    return dot(travel, normal) < -0.5 * tick.slop;
}

// Whether a contact's plane is worth storing. A body that has sunk in would meet the next tile too far down for that
// contact to be dropped as a graze.
fn is_landing_or_sunk(normal: vec3f, travel: vec3f, gap: f32) -> bool {
    return is_landing(normal, travel) || gap < -0.25 * tick.slop;
}

// Packs a plane. The result is never zero, which stands for no plane. `gap` is the distance that the body has yet to
// close, and `travel` is its motion in the whole tick.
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

// Whether a point lies in the plane, to within the slop. `height` is its signed distance from the body's origin along
// the normal.
fn is_in_landing_plane(plane: u32, height: f32) -> bool {
    let steps = bitcast<i32>(plane >> (2u * NORMAL_BITS)) + i32(round(height * HEIGHT_STEPS / tick.slop));
    return abs(extractBits(steps, 0u, HEIGHT_BITS)) < i32(HEIGHT_STEPS);
}
