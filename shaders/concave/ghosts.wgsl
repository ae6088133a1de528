// Tells a real contact with a triangle's edge or corner from a ghost, which exists only because the triangle is tested
// without its neighbours.
//
// A contact with a convex edge between two triangles can have any normal between theirs. A flat or concave edge allows
// no normal but the triangle's own. A contact whose normal lies outside that range is a ghost. A border is an edge with
// no neighbour to go by, though another shape may lie flush beyond it, so a contact there is a ghost if it is only a
// graze.
#import geometry/graze
#import concave/axis

// The angle, in radians, by which a normal may lean past the next triangle's.
const LEAN_TOLERANCE: f32 = 1e-3;
// A normal is perpendicular to an edge while its tilt along that edge is under this fraction of its whole tilt.
const ACROSS_EDGE: f32 = 0.02;

// A triangle and its neighbours, as a convex shape meets them.
struct Surface {
    triangle: Convex,
    // The triangle's normal on the side of the convex shape.
    front: vec3f,
    // Column i leads from corner i to the wing vertex across edge i: see `triangle_wings`.
    wings: mat3x3f,
    has_wing: vec3<bool>,
}

fn arctangents(y: vec3f, x: vec3f) -> vec3f {
    return vec3(arctangent(y.x, x.x), arctangent(y.y, x.y), arctangent(y.z, x.z));
}

// Returns the cross product of each edge with the triangle's normal, which points out of the triangle in its plane.
fn outward_from(edges: mat3x3f, normal: vec3f) -> mat3x3f {
    return mat3x3(cross(edges[0], normal), cross(edges[1], normal), cross(edges[2], normal));
}

// Whether b only grazes the border that runs in the direction `edge`.
fn grazes_border(surface: Surface, edge: vec3f, b: Convex, axis: Axis, travel: vec3f, inner_radius: f32) -> bool {
    let front = surface.front;
    // A shape that rolls off a real border touches it, and is on its way out.
    let outward = direction_or(axis.normal - front * dot(axis.normal, front), vec3(0.0));
    let is_leaving = !is_closing(axis.normal, travel) && axis.separation <= max(dot(travel, outward), 0.0);
    if is_leaving && dot(axis.normal, front) >= SIDEWAYS_COSINE {
        return false;
    }
    // A shape that slides in from a flush neighbour is sunk by less than the slop. The direction of the search is
    // tilted toward the triangle, so that it finds the lowest point on the side that leads.
    let leading_point = support(b, -normalize(front + 0.5 * axis.normal));
    let stays_above = dot(leading_point - surface.triangle.position, front) - b.radius > -tick.slop;

    // A shape that comes up a ramp is under the plane at the top, and still clears its edge.
    let across = across_path(edge, travel, axis.normal);
    let is_passing = is_closing(axis.normal, travel)
        && gap_along(surface.triangle, b, across) > -path_allowance(inner_radius);
    return stays_above || is_passing;
}

// `axis` leads from the triangle to b. `travel` and `inner_radius` are those of b.
fn is_ghost(surface: Surface, b: Convex, axis: Axis, travel: vec3f, inner_radius: f32) -> bool {
    let normal = axis.normal;
    let front = surface.front;
    let wings = surface.wings;
    let edges = edges_of_triangle(corners_of_triangle(surface.triangle));
    let along = mat3x3(normalize(edges[0]), normalize(edges[1]), normalize(edges[2]));
    let outward = outward_from(along, surface.triangle.axes[2]);

    // Find the edge that the normal comes from, or else the two edges that meet at its corner. From here on, each
    // vector has a component for each edge.
    let leans = normal * outward;
    let slopes = normal * along;
    let is_from_edge = (abs(slopes) < vec3(ACROSS_EDGE * length(cross(normal, front)))) & (leans > vec3(0.0));
    let is_from_corner = (slopes <= vec3(0.0)) & (slopes.zxy >= vec3(0.0));
    let is_involved = select(is_from_corner | is_from_corner.yzx, is_from_edge, any(is_from_edge));

    // Compare the angle by which the normal leans over each edge with the angle by which the neighbour falls away.
    let wing_widths = vec3(dot(wings[0], outward[0]), dot(wings[1], outward[1]), dot(wings[2], outward[2]));
    let falls = arctangents(-front * wings, select(vec3(1.0), wing_widths, surface.has_wing));
    let max_angles = max(falls, vec3(0.0)) + LEAN_TOLERANCE;
    let leans_too_far = arctangents(leans, vec3(dot(normal, front))) > max_angles;
    if any(is_involved & surface.has_wing & leans_too_far) {
        return true;
    }

    let is_border = is_involved & !surface.has_wing;
    if !any(is_border) {
        return false;
    }
    // If two borders meet at a corner, the one that the normal leans over more counts.
    let edge = along * pick_least(vec4(select(vec3(FAR), -leans, is_border), FAR)).xyz;
    return grazes_border(surface, edge, b, axis, travel, inner_radius);
}
