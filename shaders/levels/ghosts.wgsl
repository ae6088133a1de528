// Tells a real contact with a triangle's edge or corner from a ghost, which only exists because the
// triangle is looked at without its neighbours.
#import levels/axis
#import narrow/sweep

// In radians: how far a normal may lean past the next triangle's.
const LEAN: f32 = 1e-3;
// A normal lies across an edge while the sine of its tilt along that is under this.
const ACROSS: f32 = 0.02;
fn arctangents(y: vec3f, x: vec3f) -> vec3f {
    return vec3(arctangent(y.x, x.x), arctangent(y.y, x.y), arctangent(y.z, x.z));
}

// `wings` are the far corners of the triangles across the edges, from each edge's first corner, in the
// frame of the triangle. `travel` is that of b.
fn is_ghost(t: Convex, front: vec3f, wings: mat3x3f, has_wing: vec3<bool>, b: Convex, normal: vec3f, travel: vec3f) -> bool {
    let corners = corners_of_triangle(t);
    let e = edges_of_triangle(corners);
    let along = mat3x3(normalize(e[0]), normalize(e[1]), normalize(e[2]));
    let outward = mat3x3(cross(along[0], t.axes[2]), cross(along[1], t.axes[2]), cross(along[2], t.axes[2]));

    // The edge that the normal comes from, or else the two that meet at its corner.
    let leans = normal * outward;
    let slopes = normal * along;
    let is_across = (abs(slopes) < vec3(ACROSS * length(cross(normal, front)))) & (leans > vec3(0.0));
    let is_top = (slopes <= vec3(0.0)) & (slopes.zxy >= vec3(0.0));
    let is_involved = select(is_top | is_top.yzx, is_across, any(is_across));

    // An inner edge gives the normals from its triangle's to the next one's, and none if it is flat or hollow.
    let spans = vec3(dot(wings[0], outward[0]), dot(wings[1], outward[1]), dot(wings[2], outward[2]));
    let limits = max(arctangents(-front * wings, select(vec3(1.0), spans, has_wing)), vec3(0.0)) + LEAN;
    let upright = dot(normal, front);
    let is_past = arctangents(leans, vec3(upright)) > limits;

    // A border may have a flush tile beyond it. So it ignores what comes at it without dipping under its plane.
    let leading = support(b, -normalize(front + 0.5 * normal));
    let grazes = dot(leading - t.position, front) - b.radius > -tick.slop;
    return any(is_involved & select(vec3(grazes && comes_at_edge(normal, front, travel)), is_past, has_wing));
}
