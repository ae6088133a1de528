// The axis from a triangle to a convex.
#import common/tick
#import geometry/gjk
#import geometry/sat

fn corners_of_triangle(t: Convex) -> mat3x3f {
    return mat3x3(t.position, t.position + t.axes[0], t.position + t.axes[1]);
}

fn edges_of_triangle(corners: mat3x3f) -> mat3x3f {
    return mat3x3(corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]);
}

// A flat edge supports its triangle in half of all the directions across it: those that point outward.
fn across_edges(corner: vec3f, edge: vec3f, normal: vec3f, tail: vec3f, along: vec3f, arc: PoolRecord) -> Axis {
    let across = cross(edge, along);
    let axis = direction_or(select(across, -across, dot(across, cross(edge, normal)) < 0.0), normal);
    let is_axis = dot(across, across) > 1e-8 * dot(edge, edge) && -dot(axis, arc.vector) >= bitcast<f32>(arc.data);
    return Axis(axis, select(-FAR, dot(axis, tail - corner), is_axis));
}

// The separating axis test, in the frame of the core. Every axis has to beat the triangle's own by `preference`.
fn triangle_axis(t: Convex, b: Convex, preference: f32) -> Axis {
    let world = corners_of_triangle(t);
    let corners = transpose(b.axes) * mat3x3(world[0] - b.position, world[1] - b.position, world[2] - b.position);
    let edges = edges_of_triangle(corners);
    let normal = t.axes[2] * b.axes;
    var best = Axis(normal, -FAR);
    for (var record = b.faces; record < b.edges; record++) {
        let face = geometry_pool_at(record);
        let height = dot(face.vector, local_point(b, corners_of(b, face.data).x));
        let inward = -face.vector;
        best = wider(best, Axis(inward, -largest(inward * corners) - height));
    }
    for (var record = b.edges; record < b.corners; record += 2u) {
        let along = geometry_pool_at(record);
        let arc = geometry_pool_at(record + 1u);
        let tail = local_point(b, unpack_edge(b, along.data).tail);
        best = wider(best, across_edges(corners[0], edges[0], normal, tail, along.vector, arc));
        best = wider(best, across_edges(corners[1], edges[1], normal, tail, along.vector, arc));
        best = wider(best, across_edges(corners[2], edges[2], normal, tail, along.vector, arc));
    }
    let front = select(-t.axes[2], t.axes[2], dot(normal, corners[0]) <= 0.0);
    let own = Axis(front, dot(front, support(b, -front) - t.position));
    return wider(own, Axis(b.axes * best.normal, best.separation - preference));
}

fn find_axis(t: Convex, b: Convex, tolerance: f32) -> Axis {
    var axis = Axis(t.axes[2], CORES_OVERLAP);
    let is_sharp = b.radius == 0.0 && b.kind != SHAPE_REVOLVED;
    let far = b.radius + 2.0 * tick.margin;
    if !is_sharp {
        axis = apart_axis(t, b, far, tolerance);
    }
    if axis.separation == CORES_OVERLAP {
        axis = triangle_axis(t, b, tolerance);
        axis.separation = min(axis.separation, select(tolerance, FAR, is_sharp));
    }
    if CURVED && b.kind == SHAPE_REVOLVED {
        axis = refined_axis(t, b, axis.normal, far, tolerance);
    }
    return Axis(axis.normal, axis.separation - b.radius);
}
