// The supporting feature of a core: the edge and the face that meet another shape in a given direction.
#import geometry/convex
#import geometry/segment

struct Feature {
    // This is the edge at the support vertex that is most nearly perpendicular to the direction. Its tail is that
    // vertex.
    edge: Segment,
    // The face is whichever of that edge's two looks more nearly along the direction. The side of a capsule, a cylinder
    // or a cone counts as a face with two corners and a zero normal.
    normal: vec3f,
    // The record of the face's first corner, and the record after its last.
    corners: vec2u,
}

// Returns a cap of a cylinder or a cone, or else its side. `top` is the support vertex, which is one of the first two.
// The caps at those two vertices are the first two faces.
fn revolved_feature(core: Convex, direction: vec3f, top: u32) -> Feature {
    let other_end = 2u * core.vertices + 1u - top;
    let edge = Segment(point_of(core, top), point_of(core, other_end));
    let cap = geometry_pool_at(core.faces + top - core.vertices);
    let cap_normal = core.axes * cap.vector;
    let side_edge = point_of(core, core.vertices + 1u) - point_of(core, core.vertices);
    let side_normal = normalize(cross(side_edge, core.axes[2]));
    // The apex of a cone lies on the axis, and has no cap.
    let has_cap = local_point(core, top).x > 0.0;
    if has_cap && dot(cap_normal, direction) > dot(side_normal, direction) {
        return Feature(edge, cap_normal, corners_of(core, cap.data));
    }
    return Feature(edge, vec3(0.0), vec2(core.vertices, core.vertices + 2u));
}

// A cylinder or a cone has to be facing the direction already.
fn support_feature(core: Convex, direction: vec3f) -> Feature {
    let top = support_record(core, direction);
    if CURVED && core.kind == SHAPE_REVOLVED {
        return revolved_feature(core, direction, top);
    }
    let local_direction = direction * core.axes;
    // A direction that is not finite picks no edge, and the records that are read below still have to exist.
    var flattest = Edge(top, top, core.faces, core.faces);
    var min_slope = FAR;
    for (var record = core.edges; record < core.corners; record += 2u) {
        let along = geometry_pool_at(record);
        let edge = unpack_edge(core, along.data);
        let slope = abs(dot(along.vector, local_direction));
        if (edge.tail == top || edge.head == top) && slope < min_slope {
            flattest = edge;
            min_slope = slope;
        }
    }
    let other_end = flattest.tail + flattest.head - top;
    let edge = Segment(point_of(core, top), point_of(core, other_end));
    if core.kind == SHAPE_CAPSULE {
        return Feature(edge, vec3(0.0), vec2(core.vertices, core.faces));
    }
    let left_alignment = dot(geometry_pool_at(flattest.left_face).vector, local_direction);
    let right_alignment = dot(geometry_pool_at(flattest.right_face).vector, local_direction);
    let face = geometry_pool_at(select(flattest.right_face, flattest.left_face, left_alignment >= right_alignment));
    return Feature(edge, core.axes * face.vector, corners_of(core, face.data));
}
