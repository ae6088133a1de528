// The tolerances and tests that tell a graze from a blow.
//
// A body at rest is sunk a little into what bears it, so it meets the edge of the next flush shape from the side. That
// is a ghost contact, which would stop or throw the body. `narrow/seams` and `concave/ghosts` remove such contacts.
#import common/tick
#import geometry/convex

// A contact is a blow from the side if the cosine between its normal and a face's is under this: about 30 degrees.
const SIDEWAYS_COSINE: f32 = 0.87;
// A contact normal is a face's normal, but for rounding, if the cosine between them is over this.
const FACE_COSINE: f32 = 0.9999995;
// A bump is felt if the shapes close by more than this many slops in a tick.
const MIN_CLOSING: f32 = 0.02;
// A path runs along an edge if the squared sine between them is under this.
const ALONG_EDGE: f32 = 1e-6;

// Returns how deep under the plane of a face a shape may be, and still count as sliding over that face.
fn face_allowance(inner_radius: f32) -> f32 {
    return min(tick.slop, 0.5 * inner_radius);
}

// Returns how deep a shape's path may cut an edge or a corner, and still count as passing it. This is tighter than the
// allowance of a face, since only the depth tells such a graze from a real blow.
fn path_allowance(inner_radius: f32) -> f32 {
    return min(0.2 * tick.slop, 0.05 * inner_radius);
}

// Whether a shape that moves by `travel` in this tick comes at a plane fast enough for a bump to be felt.
fn is_closing(normal: vec3f, travel: vec3f) -> bool {
    return dot(travel, normal) < -MIN_CLOSING * tick.slop;
}

// Returns the gap between two surfaces along a direction from a to b.
fn gap_along(a: Convex, b: Convex, normal: vec3f) -> f32 {
    return separation_along(a, b, normal) - a.radius - b.radius;
}

// Returns the normal of the plane that holds an edge and the path, on the side of `normal`. If the path runs along the
// edge, every plane through the edge holds it, and the result is the one nearest `normal`.
fn across_path(edge: vec3f, travel: vec3f, normal: vec3f) -> vec3f {
    let across = cross(edge, direction_or(travel, edge));
    if length_squared(across) < ALONG_EDGE {
        return direction_or(normal - edge * dot(normal, edge), normal);
    }
    return normalize(select(-across, across, dot(across, normal) >= 0.0));
}

// Returns the face normal of a core that is nearest `normal`. The side of a capsule or a cylinder counts as a face.
// A sphere has no face, and gives zero.
fn nearest_face_normal(core: Convex, normal: vec3f) -> vec3f {
    let local_normal = normal * core.axes;
    let has_side = core.kind == SHAPE_CAPSULE || core.kind == SHAPE_REVOLVED;
    var best = direction_or(vec3(local_normal.x, 0.0, local_normal.z) * f32(has_side), vec3(0.0));
    for (var record = core.faces; record < core.edges; record++) {
        let face = geometry_pool_at(record).vector;
        best = select(best, face, dot(face, local_normal) > dot(best, local_normal));
    }
    return core.axes * best;
}
