// The axes that have a closed form: between spheres and capsules, and from a box to a sphere.
#import geometry/segment
#import narrow/decide

fn spine(c: Convex) -> Segment {
    let half = c.axes[1] * c.scale.y;
    return Segment(c.position - half, c.position + half);
}

fn spines_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let shortest = bridge(spine(a), spine(b));
    let offset = shortest.head - shortest.tail;
    let gap = length(offset);
    // Spines that cross are parted across both, and parallel ones across either.
    let across = direction_or(cross(a.axes[1], b.axes[1]), select(a.axes[0], vec3(0.0, 1.0, 0.0), a.kind == SHAPE_SPHERE));
    return Axis(select(across, offset / max(gap, TINY), gap > 0.01 * tolerance), gap);
}

fn box_to_point_axis(box: Convex, point: vec3f) -> Axis {
    let offset = point - box.position;
    let local = offset * box.axes;
    let beyond = abs(local) - box.scale;
    let outside = max(beyond, vec3(0.0));
    let normal = direction_or(outside, pick_least(vec4(-beyond, FAR)).xyz);
    return Axis(box.axes * select(-normal, normal, local >= vec3(0.0)), length(outside) + min(largest(beyond), 0.0));
}

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    var axis = spines_axis(a, b, tolerance);
    if a.kind > SHAPE_CAPSULE {
        axis = box_to_point_axis(a, b.position);
    }
    return Axis(axis.normal, axis.separation - a.radius - b.radius);
}
