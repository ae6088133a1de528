// Finds the separating axis from a triangle to a convex shape. The triangle is a core as `triangle_core` makes it.
#import common/tick
#import geometry/gjk
#import geometry/sat

// Two edges are parallel, and give no axis, if the squared sine between them is under this.
const PARALLEL_EDGES: f32 = 1e-8;

fn corners_of_triangle(triangle: Convex) -> mat3x3f {
    return mat3x3(triangle.position, triangle.position + triangle.axes[0], triangle.position + triangle.axes[1]);
}

// Edge i leaves corner i.
fn edges_of_triangle(corners: mat3x3f) -> mat3x3f {
    return mat3x3(corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]);
}

// Returns the axis across a triangle's `edge`, which leaves `corner`, and an edge of the convex shape, which leaves
// `tail` in the direction `along` and has the Gauss map arc `arc`. The separation is -FAR if the two give no axis.
//
// A triangle is flat, so its edge supports it in half of all the directions across that edge: those that point outward.
fn edge_pair_axis(corner: vec3f, edge: vec3f, normal: vec3f, tail: vec3f, along: vec3f, arc: PoolRecord) -> Axis {
    let across = cross(edge, along);
    let axis = direction_or(select(across, -across, dot(across, cross(edge, normal)) < 0.0), normal);
    let are_skew = dot(across, across) > PARALLEL_EDGES * dot(edge, edge);
    let is_axis = are_skew && -dot(axis, arc.vector) >= half_arc_cosine(arc);
    return Axis(axis, select(-FAR, dot(axis, tail - corner), is_axis));
}

// The separating axis test, done in b's frame. Every other axis has to beat the triangle's normal by `face_preference`.
fn triangle_sat_axis(triangle: Convex, b: Convex, face_preference: f32) -> Axis {
    let placed = corners_of_triangle(triangle);
    let corners = transpose(b.axes) * mat3x3(placed[0] - b.position, placed[1] - b.position, placed[2] - b.position);
    let edges = edges_of_triangle(corners);
    let normal = triangle.axes[2] * b.axes;
    var best = Axis(normal, -FAR);
    for (var record = b.faces; record < b.edges; record++) {
        let face = geometry_pool_at(record);
        let height = dot(face.vector, local_point(b, corners_of(b, face.data).x));
        let inward = -face.vector;
        best = better_axis(best, Axis(inward, -largest(inward * corners) - height));
    }
    for (var record = b.edges; record < b.corners; record += 2u) {
        let along = geometry_pool_at(record);
        let arc = geometry_pool_at(record + 1u);
        let tail = local_point(b, unpack_edge(b, along.data).tail);
        best = better_axis(best, edge_pair_axis(corners[0], edges[0], normal, tail, along.vector, arc));
        best = better_axis(best, edge_pair_axis(corners[1], edges[1], normal, tail, along.vector, arc));
        best = better_axis(best, edge_pair_axis(corners[2], edges[2], normal, tail, along.vector, arc));
    }
    // The triangle's own axis is its normal on the side of b's centre.
    let toward_b = select(-triangle.axes[2], triangle.axes[2], dot(normal, corners[0]) <= 0.0);
    let face_axis = Axis(toward_b, dot(toward_b, support(b, -toward_b) - triangle.position));
    return better_axis(face_axis, Axis(b.axes * best.normal, best.separation - face_preference));
}

// This is the `find_axis` that `contact/advancement` calls. A sharp polytope takes the separating axis test alone. Any
// other shape takes GJK first, and the test only if its core overlaps the triangle.
fn find_axis(triangle: Convex, b: Convex, tolerance: f32) -> Axis {
    var axis = Axis(triangle.axes[2], CORES_OVERLAP);
    let is_sharp = b.radius == 0.0 && b.kind != SHAPE_REVOLVED;
    let far = b.radius + 2.0 * tick.margin;
    if !is_sharp {
        axis = disjoint_axis(triangle, b, far, tolerance);
    }
    if axis.separation == CORES_OVERLAP {
        axis = triangle_sat_axis(triangle, b, tolerance);
        // Where GJK has run, it has found no gap wider than the tolerance.
        axis.separation = min(axis.separation, select(tolerance, FAR, is_sharp));
    }
    if CURVED && b.kind == SHAPE_REVOLVED {
        axis = refined_axis(triangle, b, axis.normal, far, tolerance);
    }
    return Axis(axis.normal, axis.separation - b.radius);
}
