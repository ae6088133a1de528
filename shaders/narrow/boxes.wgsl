// The kernel `narrow/decide` for pairs of sharp boxes, with one invocation per pair. It reads the pair's shapes, bodies
// and velocities, and writes either the pair's axis and its place in a later queue, or its flags and slack.
//
// It tests their 15 separating axes, three at a time: the three face normals of each box, and the nine cross products
// of their edges. Along a unit direction n the separation is
//   |n . (center_b - center_a)| - half_width_a - half_width_b
#import narrow/decide

// Returns the best of three axes, which are the columns of `directions`, turned toward `offset`.
fn best_of_three(directions: mat3x3f, separations: vec3f, offset: vec3f) -> Axis {
    let normal = directions * pick_least(vec4(-separations, FAR)).xyz;
    return Axis(select(-normal, normal, dot(normal, offset) >= 0.0), largest(separations));
}

// Returns half the width of a box along each column. The directions are in the box's own frame.
fn half_widths(extent: vec3f, directions: mat3x3f) -> vec3f {
    return extent * mat3x3(abs(directions[0]), abs(directions[1]), abs(directions[2]));
}

fn separations_along(directions: mat3x3f, a: Convex, b: Convex) -> vec3f {
    let widths_a = half_widths(a.scale, transpose(a.axes) * directions);
    let widths_b = half_widths(b.scale, transpose(b.axes) * directions);
    let offset = b.position - a.position;
    return abs(offset * directions) - (widths_a + widths_b);
}

// Returns the best axis across one edge of a and each edge of b. Parallel edges give no axis of their own. Any
// direction will do in its place, because none can overstate the gap.
fn edge_pairs_axis(edge: vec3f, a: Convex, b: Convex, face_preference: f32) -> Axis {
    let directions = mat3x3(
        direction_or(cross(edge, b.axes[0]), edge),
        direction_or(cross(edge, b.axes[1]), edge),
        direction_or(cross(edge, b.axes[2]), edge),
    );
    return best_of_three(directions, separations_along(directions, a, b) - face_preference, b.position - a.position);
}

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let offset = b.position - a.position;
    var best = best_of_three(a.axes, separations_along(a.axes, a, b), offset);
    best = better_axis(best, best_of_three(b.axes, separations_along(b.axes, a, b), offset));
    best = better_axis(best, edge_pairs_axis(a.axes[0], a, b, tolerance));
    best = better_axis(best, edge_pairs_axis(a.axes[1], a, b, tolerance));
    return better_axis(best, edge_pairs_axis(a.axes[2], a, b, tolerance));
}
