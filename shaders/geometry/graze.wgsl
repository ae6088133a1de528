// What counts as a graze. A body at rest is sunk a little into what bears it, so it meets the edge of the next flush
// shape from the side. That contact is a ghost, and would stop or throw the body.
#import common/tick
#import geometry/convex

// A cosine. A normal that leans this far from a face's is a blow from the side.
const SIDEWAYS: f32 = 0.87;

// How deep under the plane of a face a shape may be, and still count as sliding over it.
fn face_allowance(inner_radius: f32) -> f32 {
    return min(tick.slop, 0.5 * inner_radius);
}

// The same for a path that passes an edge or a corner. It is tighter, since a real blow looks no different.
fn path_allowance(inner_radius: f32) -> f32 {
    return min(0.2 * tick.slop, 0.05 * inner_radius);
}

// Whether b, which moves past a by `travel` in this tick, comes at a plane fast enough for a bump to be felt.
fn is_closing(normal: vec3f, travel: vec3f) -> bool {
    return dot(travel, normal) < -0.02 * tick.slop;
}

// The gap between two surfaces along a direction from a to b.
fn gap_along(a: Convex, b: Convex, normal: vec3f) -> f32 {
    return separation_along(a, b, normal) - a.radius - b.radius;
}

// The normal of the plane that holds an edge and the path, on the side of `normal`. If the path runs along the edge,
// any plane through the edge holds it, and this is the one nearest `normal`.
fn across_path(edge: vec3f, travel: vec3f, normal: vec3f) -> vec3f {
    let across = cross(edge, direction_or(travel, edge));
    if length_squared(across) < 1e-6 {
        return direction_or(normal - edge * dot(normal, edge), normal);
    }
    return normalize(select(-across, across, dot(across, normal) >= 0.0));
}

// The normal of the tile's face that is most like `normal`. The side of a capsule or a cylinder counts as a face.
// A sphere has none, and gives zero.
fn face_near(tile: Convex, normal: vec3f) -> vec3f {
    let local = normal * tile.axes;
    let has_side = tile.kind == SHAPE_CAPSULE || tile.kind == SHAPE_REVOLVED;
    var best = direction_or(vec3(local.x, 0.0, local.z) * f32(has_side), vec3(0.0));
    for (var record = tile.faces; record < tile.edges; record++) {
        let face = geometry_pool_at(record).vector;
        best = select(best, face, dot(face, local) > dot(best, local));
    }
    return tile.axes * best;
}
