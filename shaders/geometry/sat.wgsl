// The separating axis test (SAT) for overlapping cores.
//
// The axis of least overlap between two polytopes is the normal of a face of either, or is perpendicular to an edge of
// each. Pairs of edges are pruned on the Gauss map (Dirk Gregorius, GDC 2013).
//
// A workgroup can share the work of a large pair: a caller tests only every `stride`th face and edge, from `first` on.
#import geometry/convex

// Returns how many loop iterations the whole test takes.
fn sat_work(a: Convex, b: Convex) -> u32 {
    let face_work = (a.edges - a.faces) * (b.faces - b.vertices) + (b.edges - b.faces) * (a.faces - a.vertices);
    // Each edge has two records.
    let edge_pairs = (a.corners - a.edges) * (b.corners - b.edges) / 4u;
    return face_work + edge_pairs;
}

// Returns the axis with the greater separation, and `a` in a tie.
fn better_axis(a: Axis, b: Axis) -> Axis {
    if b.separation > a.separation {
        return b;
    }
    return a;
}

// Returns the best of the normals of a's faces.
fn best_face_axis(a: Convex, b: Convex, first: u32, stride: u32) -> Axis {
    var best = Axis(vec3(0.0, 1.0, 0.0), -FAR);
    for (var record = a.faces + first; record < a.edges; record += stride) {
        let face = geometry_pool_at(record);
        let normal = a.axes * face.vector;
        let separation = dot(normal, support(b, -normal) - point_of(a, corners_of(a, face.data).x));
        best = better_axis(best, Axis(normal, separation));
    }
    return best;
}

// Returns the best axis across an edge of each core. An edge supports its core in the directions on the arc between
// its faces' normals. Two edges give an axis only where the arc of one crosses the negated arc of the other.
fn best_edge_axis(a: Convex, b: Convex, first: u32, stride: u32) -> Axis {
    // The work is done in b's frame, so the inner loop transforms nothing.
    let into_b = transpose(b.axes) * a.axes;
    let offset = a.position - b.position;
    let origin_a = offset * b.axes;
    var best = Axis(vec3(0.0, 1.0, 0.0), -FAR);
    for (var record_a = a.edges + 2u * first; record_a < a.corners; record_a += 2u * stride) {
        let edge = unpack_edge(a, geometry_pool_at(record_a).data);
        let left = into_b * geometry_pool_at(edge.left_face).vector;
        let right = into_b * geometry_pool_at(edge.right_face).vector;
        let point_a = origin_a + into_b * local_point(a, edge.tail);
        for (var record_b = b.edges; record_b < b.corners; record_b += 2u) {
            let along = geometry_pool_at(record_b);
            let arc = geometry_pool_at(record_b + 1u);
            // If a's two normals tilt opposite ways along b's edge, one direction on a's arc is perpendicular to it.
            let tilts = vec2(dot(left, along.vector), dot(right, along.vector));
            let normal = direction_or(left * abs(tilts.y) + right * abs(tilts.x), left);
            if tilts.x * tilts.y < 0.0 && -dot(normal, arc.vector) >= half_arc_cosine(arc) {
                let point_b = local_point(b, unpack_edge(b, along.data).tail);
                best = better_axis(best, Axis(normal, dot(normal, point_b - point_a)));
            }
        }
    }
    return Axis(b.axes * best.normal, best.separation);
}

// Returns the best axis from a to b, with the radii left out. A pair of edges has to beat the faces by
// `face_preference`, because faces give steadier contacts.
fn sat_axis(a: Convex, b: Convex, first: u32, stride: u32, face_preference: f32) -> Axis {
    let face_of_b = best_face_axis(b, a, first, stride);
    let edges = best_edge_axis(a, b, first, stride);
    let face_of_a = best_face_axis(a, b, first, stride);
    let face = better_axis(face_of_a, Axis(-face_of_b.normal, face_of_b.separation));
    return better_axis(face, Axis(edges.normal, edges.separation - face_preference));
}
