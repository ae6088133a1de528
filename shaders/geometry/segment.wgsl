// Closest points on line segments.
#import common/math

struct Segment {
    tail: vec3f,
    head: vec3f,
}

fn nearest_on(segment: Segment, point: vec3f) -> vec3f {
    let along = segment.head - segment.tail;
    return segment.tail + along * saturate(dot(point - segment.tail, along) / max(dot(along, along), TINY));
}

// Returns the shortest segment from a point of `a` to a point of `b`. Either may have no length.
fn closest_points(a: Segment, b: Segment) -> Segment {
    let along_a = a.head - a.tail;
    let along_b = b.head - b.tail;
    let across = cross(along_a, along_b);
    // This is the fraction of `a` at which the two infinite lines are closest. Projecting back and forth from there
    // handles the ends of the segments, and parallel ones.
    let crossing = dot(cross(b.tail - a.tail, along_b), across) / max(dot(across, across), TINY);
    let on_b = nearest_on(b, a.tail + along_a * saturate(crossing));
    let on_a = nearest_on(a, on_b);
    return Segment(on_a, nearest_on(b, on_a));
}

// Returns a segment from the point of `a` that is nearest `end_of_b`, to the point of `b` that is nearest that one.
// Where two segments lie side by side, the two ends of `b` give the two ends of their overlap.
fn closest_points_near(end_of_b: vec3f, a: Segment, b: Segment) -> Segment {
    let on_a = nearest_on(a, end_of_b);
    return Segment(on_a, nearest_on(b, on_a));
}

// Returns the barycentric coordinates of the point of a triangle that is nearest to `point`. The columns of `corners`
// are the triangle's corners, which may lie in a line.
fn nearest_on_triangle(corners: mat3x3f, point: vec3f) -> vec3f {
    let a = corners[0] - point;
    let b = corners[1] - point;
    let c = corners[2] - point;
    let areas = cross(b - a, c - a) * mat3x3(cross(b, c), cross(c, a), cross(a, b));
    let whole_area = areas.x + areas.y + areas.z;

    let squared_lengths = vec3(length_squared(b - a), length_squared(c - b), length_squared(a - c));
    let along = saturate(vec3(dot(a, a - b), dot(b, b - c), dot(c, c - a)) / max(squared_lengths, vec3(TINY)));
    let squared_distances = vec3(
        length_squared(mix(a, b, along.x)),
        length_squared(mix(b, c, along.y)),
        length_squared(mix(c, a, along.z)),
    );
    let edge = pick_least(vec4(squared_distances, FAR * FAR)).xyz;
    let on_edge = edge * (1.0 - along) + (edge * along).zxy;
    return select(on_edge, areas / max(whole_area, TINY), all(areas >= vec3(0.0)) && whole_area > TINY);
}
