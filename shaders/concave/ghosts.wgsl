// Tells a real contact with a triangle's edge or corner from a ghost, which only exists because the
// triangle is looked at without its neighbours.
#import geometry/graze
#import concave/axis

// In radians: how far a normal may lean past the next triangle's.
const LEAN: f32 = 1e-3;
// A normal lies across an edge while the sine of its tilt along that is under this.
const ACROSS: f32 = 0.02;
fn arctangents(y: vec3f, x: vec3f) -> vec3f {
    return vec3(arctangent(y.x, x.x), arctangent(y.y, x.y), arctangent(y.z, x.z));
}

// Whether b only grazes a border, which may have a flush tile beyond it. `edge` is the direction of that border.
fn grazes_border(t: Convex, front: vec3f, edge: vec3f, b: Convex, axis: Axis, travel: vec3f, inner_radius: f32) -> bool {
    // What rolls off a real border touches it, and is on its way out.
    let outward = direction_or(axis.normal - front * dot(axis.normal, front), vec3(0.0));
    let is_leaving = !is_closing(axis.normal, travel) && axis.separation <= max(dot(travel, outward), 0.0);
    if is_leaving && dot(axis.normal, front) >= SIDEWAYS {
        return false;
    }
    let leading = support(b, -normalize(front + 0.5 * axis.normal));
    let stays_above = dot(leading - t.position, front) - b.radius > -tick.slop;

    // What comes up a ramp is under the plane of the landing, and still clears its edge.
    let across = across_path(edge, travel, axis.normal);
    let is_passing = is_closing(axis.normal, travel) && gap_along(t, b, across) > -path_allowance(inner_radius);
    return stays_above || is_passing;
}

// `wings` are the far corners of the triangles across the edges, from each edge's first corner, in the
// frame of the triangle. `travel` is that of b.
fn is_ghost(t: Convex, front: vec3f, wings: mat3x3f, has_wing: vec3<bool>, b: Convex, axis: Axis, travel: vec3f, inner_radius: f32) -> bool {
    let normal = axis.normal;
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

    if any(is_involved & has_wing & is_past) {
        return true;
    }

    let is_border = is_involved & !has_wing;
    if !any(is_border) {
        return false;
    }
    // Of two borders that meet at a corner, the one that the normal leans over more counts.
    let edge = along * pick_least(vec4(select(vec3(FAR), -leans, is_border), FAR)).xyz;
    return grazes_border(t, front, edge, b, axis, travel, inner_radius);
}
