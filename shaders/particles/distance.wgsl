// The way out of a shape from the origin, and how far outside that is.
#import geometry/gjk
#import geometry/segment

fn box_axis(c: Convex) -> Axis {
    let to_origin = -c.position;
    let local = to_origin * c.axes;
    let beyond = abs(local) - c.scale;
    let outside = max(beyond, vec3(0.0));
    let direction = direction_or(outside, pick_least(vec4(-beyond, FAR)).xyz) * select(vec3(-1.0), vec3(1.0), local >= vec3(0.0));
    return Axis(c.axes * direction, length(outside) + min(largest(beyond), 0.0) - c.radius);
}

fn convex_axis(c: Convex, near: f32) -> Axis {
    if c.kind == SHAPE_BOX || c.kind == SHAPE_ROUNDED_BOX {
        return box_axis(c);
    }
    var axis = gjk_axis(c, origin_core(), FAR);
    if axis.separation < 1e-3 * near && c.kind >= SHAPE_HULL {
        let turned = facing(c, -c.position);
        axis.separation = -FAR;
        for (var record = c.faces; record < c.edges; record++) {
            let normal = turned.axes * geometry_pool_at(record).vector;
            let height = -dot(normal, support(c, normal));
            if height > axis.separation {
                axis = Axis(normal, height);
            }
        }
    }
    return Axis(axis.normal, axis.separation - c.radius);
}

// `face` is its normal on the origin's side.
fn triangle_axis(t: Convex, face: vec3f) -> Axis {
    let corners = mat3x3(t.position, t.position + t.axes[0], t.position + t.axes[1]);
    let sides = t.axes[2] * mat3x3(cross(corners[0], t.axes[0]), cross(corners[1], t.axes[1] - t.axes[0]), cross(t.axes[1], corners[2]));
    var nearest = nearest_on(Segment(corners[0], corners[1]), vec3(0.0));
    let second = nearest_on(Segment(corners[1], corners[2]), vec3(0.0));
    let third = nearest_on(Segment(corners[2], corners[0]), vec3(0.0));
    nearest = select(nearest, second, length_squared(second) < length_squared(nearest));
    nearest = select(nearest, third, length_squared(third) < length_squared(nearest));
    let is_over = all(sides >= vec3(0.0));
    return Axis(select(direction_or(-nearest, face), face, is_over), select(length(nearest), -dot(t.position, face), is_over));
}
