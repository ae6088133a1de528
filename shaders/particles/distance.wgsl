// The signed distance from a shape to a particle, which is at the origin. Each function returns an `Axis`, whose normal
// points out of the shape toward the particle, and whose separation is negative if the particle's centre is inside.
#import geometry/gjk
#import geometry/segment

// GJK's normal is not trusted for a particle that is nearer to the core than this fraction of its radius.
const MIN_GJK_DISTANCE: f32 = 1e-3;

fn box_axis(box: Convex) -> Axis {
    let to_particle = -box.position;
    let local = to_particle * box.axes;
    let beyond_faces = abs(local) - box.scale;
    let outside = max(beyond_faces, vec3(0.0));
    // From inside the box, the way out is through the nearest face.
    let nearest_face = pick_least(vec4(-beyond_faces, FAR)).xyz;
    let direction = direction_or(outside, nearest_face) * select(vec3(-1.0), vec3(1.0), local >= vec3(0.0));
    return Axis(box.axes * direction, length(outside) + min(largest(beyond_faces), 0.0) - box.radius);
}

fn convex_axis(shape: Convex, radius: f32) -> Axis {
    if shape.kind == SHAPE_BOX || shape.kind == SHAPE_ROUNDED_BOX {
        return box_axis(shape);
    }
    var axis = gjk_axis(shape, origin_core(), FAR);
    if axis.separation < MIN_GJK_DISTANCE * radius && shape_has_own_core(shape.kind) {
        // The particle is on or in the core, so the way out is through the face that it is least far behind.
        let turned = facing(shape, -shape.position);
        axis.separation = -FAR;
        for (var record = shape.faces; record < shape.edges; record++) {
            let normal = turned.axes * geometry_pool_at(record).vector;
            let height = -dot(normal, support(shape, normal));
            if height > axis.separation {
                axis = Axis(normal, height);
            }
        }
    }
    return Axis(axis.normal, axis.separation - shape.radius);
}

// `face_normal` is the triangle's normal on the particle's side.
fn triangle_axis(triangle: Convex, face_normal: vec3f) -> Axis {
    let corners = mat3x3(triangle.position, triangle.position + triangle.axes[0], triangle.position + triangle.axes[1]);
    // Each of these is positive if the particle is on the inner side of one edge.
    let edge_sides = triangle.axes[2] * mat3x3(
        cross(corners[0], triangle.axes[0]),
        cross(corners[1], triangle.axes[1] - triangle.axes[0]),
        cross(triangle.axes[1], corners[2]),
    );
    var on_edge = nearest_on(Segment(corners[0], corners[1]), vec3(0.0));
    let on_second = nearest_on(Segment(corners[1], corners[2]), vec3(0.0));
    let on_third = nearest_on(Segment(corners[2], corners[0]), vec3(0.0));
    on_edge = select(on_edge, on_second, length_squared(on_second) < length_squared(on_edge));
    on_edge = select(on_edge, on_third, length_squared(on_third) < length_squared(on_edge));
    let is_over_face = all(edge_sides >= vec3(0.0));
    return Axis(
        select(direction_or(-on_edge, face_normal), face_normal, is_over_face),
        select(length(on_edge), -dot(triangle.position, face_normal), is_over_face),
    );
}
