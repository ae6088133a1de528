// The separating axis test for overlapping cores, with edge pairs pruned on the Gauss map (Dirk Gregorius,
// GDC 2013). The work is split into `lanes` interleaved shares, so that a workgroup can take on a large pair.
#import geometry/convex

// How many loop iterations the whole test takes.
fn sat_work(a: Convex, b: Convex) -> u32 {
    let faces = (a.edges - a.faces) * (b.faces - b.vertices) + (b.edges - b.faces) * (a.faces - a.vertices);
    return faces + (a.corners - a.edges) * (b.corners - b.edges) / 4u;
}

fn wider(a: Axis, b: Axis) -> Axis {
    if b.separation > a.separation {
        return b;
    }
    return a;
}

fn face_axis(a: Convex, b: Convex, lane: u32, lanes: u32) -> Axis {
    var best = Axis(vec3(0.0, 1.0, 0.0), -FAR);
    for (var record = a.faces + lane; record < a.edges; record += lanes) {
        let face = geometry_pool_at(record);
        let normal = a.axes * face.vector;
        best = wider(best, Axis(normal, dot(normal, support(b, -normal) - point_of(a, corners_of(a, face.data).x))));
    }
    return best;
}

// An edge supports its shape in the directions on the arc between its faces' normals. Two edges give an
// axis where the arc of one crosses the opposite of the other's.
fn edge_axis(a: Convex, b: Convex, lane: u32, lanes: u32) -> Axis {
    let into_b = transpose(b.axes) * a.axes;
    let offset = a.position - b.position;
    let origin = offset * b.axes;
    var best = Axis(vec3(0.0, 1.0, 0.0), -FAR);
    for (var record = a.edges + 2u * lane; record < a.corners; record += 2u * lanes) {
        let edge = unpack_edge(a, geometry_pool_at(record).data);
        let left = into_b * geometry_pool_at(edge.left_face).vector;
        let right = into_b * geometry_pool_at(edge.right_face).vector;
        let point = origin + into_b * local_point(a, edge.tail);
        for (var other = b.edges; other < b.corners; other += 2u) {
            let along = geometry_pool_at(other);
            let arc = geometry_pool_at(other + 1u);
            let tilts = vec2(dot(left, along.vector), dot(right, along.vector));
            let normal = direction_or(left * abs(tilts.y) + right * abs(tilts.x), left);
            if tilts.x * tilts.y < 0.0 && -dot(normal, arc.vector) >= bitcast<f32>(arc.data) {
                best = wider(best, Axis(normal, dot(normal, local_point(b, unpack_edge(b, along.data).tail) - point)));
            }
        }
    }
    return Axis(b.axes * best.normal, best.separation);
}

// The best axis in one share, radii left out. An edge has to beat the faces by `preference`, because
// faces give steadier contacts.
fn sat_axis(a: Convex, b: Convex, lane: u32, lanes: u32, preference: f32) -> Axis {
    let of_b = face_axis(b, a, lane, lanes);
    let of_edges = edge_axis(a, b, lane, lanes);
    let of_faces = wider(face_axis(a, b, lane, lanes), Axis(-of_b.normal, of_b.separation));
    return wider(of_faces, Axis(of_edges.normal, of_edges.separation - preference));
}
