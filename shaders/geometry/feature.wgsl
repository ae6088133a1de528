// The part of a core that faces a direction.
#import geometry/convex
#import geometry/segment

struct Feature {
    // The edge that leaves the furthest vertex most nearly level, from that vertex.
    edge: Segment,
    // Of that edge's two faces, the one that looks more nearly along the direction.
    normal: vec3f,
    corners: vec2u,
}

// A cap, or the side edge as a face with two corners and no normal. The caps are the first two faces.
fn revolved_feature(c: Convex, direction: vec3f, top: u32) -> Feature {
    let edge = Segment(point_of(c, top), point_of(c, 2u * c.vertices + 1u - top));
    let cap = geometry_pool_at(c.faces + top - c.vertices);
    let normal = c.axes * cap.vector;
    let side = normalize(cross(point_of(c, c.vertices + 1u) - point_of(c, c.vertices), c.axes[2]));
    if local_point(c, top).x > 0.0 && dot(normal, direction) > dot(side, direction) {
        return Feature(edge, normal, corners_of(c, cap.data));
    }
    return Feature(edge, vec3(0.0), vec2(c.vertices, c.vertices + 2u));
}

// A capsule's feature is its whole segment, as a face with two corners and no normal.
fn feature(c: Convex, direction: vec3f) -> Feature {
    let top = support_record(c, direction);
    if CURVED && c.kind == SHAPE_REVOLVED {
        return revolved_feature(c, direction, top);
    }
    let local = direction * c.axes;
    // A direction that is not finite picks no edge, and the records that are read below still have to exist.
    var flattest = Edge(top, top, c.faces, c.faces);
    var least_fall = FAR;
    for (var record = c.edges; record < c.corners; record += 2u) {
        let along = geometry_pool_at(record);
        let edge = unpack_edge(c, along.data);
        let fall = abs(dot(along.vector, local));
        if (edge.tail == top || edge.head == top) && fall < least_fall {
            flattest = edge;
            least_fall = fall;
        }
    }
    let edge = Segment(point_of(c, top), point_of(c, flattest.tail + flattest.head - top));
    if c.kind == SHAPE_CAPSULE {
        return Feature(edge, vec3(0.0), vec2(c.vertices, c.faces));
    }
    let is_left = dot(geometry_pool_at(flattest.left_face).vector, local) >= dot(geometry_pool_at(flattest.right_face).vector, local);
    let face = geometry_pool_at(select(flattest.right_face, flattest.left_face, is_left));
    return Feature(edge, c.axes * face.vector, corners_of(c, face.data));
}
