// The axis between two sharp boxes: the widest of their 15 separating axes, three at a time.
#import narrow/decide

// The widest of three axes, given as columns, turned toward `offset`.
fn widest_of(directions: mat3x3f, separations: vec3f, offset: vec3f) -> Axis {
    let normal = directions * pick_least(vec4(-separations, FAR)).xyz;
    return Axis(select(-normal, normal, dot(normal, offset) >= 0.0), largest(separations));
}

// Half the width of a box along each column, all in the box's own frame.
fn half_widths(extent: vec3f, directions: mat3x3f) -> vec3f {
    return extent * mat3x3(abs(directions[0]), abs(directions[1]), abs(directions[2]));
}

fn separations_along(directions: mat3x3f, a: Convex, b: Convex) -> vec3f {
    let widths = half_widths(a.scale, transpose(a.axes) * directions) + half_widths(b.scale, transpose(b.axes) * directions);
    let offset = b.position - a.position;
    return abs(offset * directions) - widths;
}

// Parallel edges give no axis of their own. Any direction will do in its place, as none can overstate the gap.
fn edges_axis(edge: vec3f, a: Convex, b: Convex, preference: f32) -> Axis {
    let directions = mat3x3(
        direction_or(cross(edge, b.axes[0]), edge),
        direction_or(cross(edge, b.axes[1]), edge),
        direction_or(cross(edge, b.axes[2]), edge),
    );
    return widest_of(directions, separations_along(directions, a, b) - preference, b.position - a.position);
}

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let offset = b.position - a.position;
    var best = widest_of(a.axes, separations_along(a.axes, a, b), offset);
    best = wider(best, widest_of(b.axes, separations_along(b.axes, a, b), offset));
    best = wider(best, edges_axis(a.axes[0], a, b, tolerance));
    best = wider(best, edges_axis(a.axes[1], a, b, tolerance));
    return wider(best, edges_axis(a.axes[2], a, b, tolerance));
}
