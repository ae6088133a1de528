#import common/math

struct Segment {
    tail: vec3f,
    head: vec3f,
}

fn nearest_on(segment: Segment, point: vec3f) -> vec3f {
    let along = segment.head - segment.tail;
    return segment.tail + along * saturate(dot(point - segment.tail, along) / max(dot(along, along), TINY));
}

// The shortest segment from a point of `a` to a point of `b`. Either may be a single point.
fn bridge(a: Segment, b: Segment) -> Segment {
    let along_a = a.head - a.tail;
    let along_b = b.head - b.tail;
    let across = cross(along_a, along_b);
    let crossing = dot(cross(b.tail - a.tail, along_b), across) / max(dot(across, across), TINY);
    let on_b = nearest_on(b, a.tail + along_a * saturate(crossing));
    let on_a = nearest_on(a, on_b);
    return Segment(on_a, nearest_on(b, on_a));
}

// The link between two segments where `end` of the second comes over the first.
fn link_near(end: vec3f, a: Segment, b: Segment) -> Segment {
    let on_a = nearest_on(a, end);
    return Segment(on_a, nearest_on(b, on_a));
}
