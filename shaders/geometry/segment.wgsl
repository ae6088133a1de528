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
