// The patch of a polytope on a polytope or a capsule: where their facing features overlap, seen along the axis.
//
// Clipping one polygon by the other would need a buffer as long as the largest face. The corners of the
// overlap are instead streamed into an outline: the ends of each clipped edge of the incident face, then
// the corners of the reference face that the incident face covers.
#import common/tick
#import geometry/feature
#import geometry/outline

// A face whose normal is this close to the axis, as a cosine, gives the axis.
const FLUSH: f32 = 0.99999;
// A face that leans further than this cosine has no height to speak of.
const EDGE_ON: f32 = 0.05;

struct Face {
    convex: Convex,
    normal: vec3f,
    corners: vec2u,
}

// The convex in the patch's frame, where z is the axis.
fn face_in(frame: mat3x3f, c: Convex, f: Feature) -> Face {
    var turned = c;
    turned.axes = transpose(frame) * c.axes;
    turned.position = c.position * frame;
    return Face(turned, f.normal * frame, f.corners);
}

fn height_over(normal: vec3f, point_on_face: vec3f, p: vec3f) -> f32 {
    return dot(normal, p - point_on_face) / normal.z;
}

// The stretch of the way from `p` to `q` that lies within the face, seen along z. Empty if reversed.
fn stretch_within(face: Face, p: vec2f, q: vec2f, tolerance: f32) -> vec2f {
    var stretch = vec2(0.0, 1.0);
    var tail = point_of(face.convex, face.corners.y - 1u).xy;
    var record = face.corners.x;
    loop {
        let head = point_of(face.convex, record).xy;
        let outward = sign(face.normal.z) * vec2(head.y - tail.y, tail.x - head.x);
        let beyond = vec2(dot(outward, p - tail), dot(outward, q - tail)) - tolerance * length(outward);
        let crossing = beyond.x / (beyond.x - beyond.y + f32(beyond.x == beyond.y));
        stretch.x = max(stretch.x, select(0.0, select(crossing, 2.0, beyond.y > 0.0), beyond.x > 0.0));
        stretch.y = min(stretch.y, select(1.0, crossing, beyond.y > 0.0 && beyond.x <= 0.0));
        tail = head;
        record++;
        if record >= face.corners.y {
            break;
        }
    }
    return stretch;
}

fn add_if_within(outline: Outline, p: vec2f, separation: f32, reach: f32) -> Outline {
    if separation <= reach {
        return add_point(outline, vec3(p, separation));
    }
    return outline;
}

fn overlap(reference: Face, incident: Face, reach: f32, tolerance: f32) -> Outline {
    var outline = empty_outline();
    if reference.normal.z < EDGE_ON {
        return outline;
    }
    let on_reference = point_of(reference.convex, reference.corners.x);
    var tail = point_of(incident.convex, incident.corners.y - 1u);
    var record = incident.corners.x;
    loop {
        let head = point_of(incident.convex, record);
        let stretch = stretch_within(reference, tail.xy, head.xy, tolerance);
        if stretch.x <= stretch.y {
            let p = mix(tail, head, stretch.x);
            let q = mix(tail, head, stretch.y);
            outline = add_if_within(outline, p.xy, height_over(reference.normal, on_reference, p), reach);
            outline = add_if_within(outline, q.xy, height_over(reference.normal, on_reference, q), reach);
        }
        tail = head;
        record++;
        if record >= incident.corners.y {
            break;
        }
    }
    if incident.normal.z > -EDGE_ON {
        return outline;
    }
    record = reference.corners.x;
    loop {
        let p = point_of(reference.convex, record);
        if stretch_within(incident, p.xy, p.xy, 0.0).x == 0.0 {
            outline = add_if_within(outline, p.xy, -height_over(incident.normal, tail, p), reach);
        }
        record++;
        if record >= reference.corners.y {
            break;
        }
    }
    return outline;
}

// The normal of a face that is flush with the axis, or else the axis.
fn squared_up(c: Convex, axis: vec3f) -> vec3f {
    let normal = feature(facing(c, axis), axis).normal;
    return select(axis, normal, dot(normal, axis) > FLUSH);
}

// Adds the far end of a link that runs along the axis, if it is deeper than `depth`.
fn add_link(outline: Outline, link: Segment, frame: mat3x3f, depth: f32, reach: f32) -> Outline {
    let offset = (link.head - link.tail) * frame;
    if length(offset.xy) < tick.slop + 0.02 * abs(offset.z) && offset.z < depth {
        return add_if_within(outline, (link.head * frame).xy, offset.z, reach);
    }
    return outline;
}

// It has the points that are within `margin` of touching, or of the deepest.
fn clipped_patch(first: Convex, second: Convex, rough_axis: vec3f, margin: f32, tolerance: f32) -> Patch {
    var a = first;
    var b = second;
    var axis = rough_axis;
    if CURVED && (a.kind == SHAPE_REVOLVED || b.kind == SHAPE_REVOLVED) {
        // Facing a little aside would set a cylinder rolling on level ground.
        axis = -squared_up(b, -squared_up(a, axis));
        a = facing(a, axis);
        b = facing(b, -axis);
    }
    var reference = a;
    var incident = b;
    var near = feature(a, axis);
    var far = feature(b, -axis);

    // Between two flush faces the larger shape gives the plane, which then holds wherever the other slides.
    let leans = vec2(dot(near.normal, axis), -dot(far.normal, axis));
    let is_larger = largest(b.scale) > largest(a.scale) && a.kind != SHAPE_LEVEL;
    let flipped = select(leans.y > leans.x, is_larger, min(leans.x, leans.y) > FLUSH);
    if flipped {
        reference = b;
        incident = a;
        let other = near;
        near = far;
        far = other;
    }
    let normal = select(select(axis, -axis, flipped), near.normal, max(leans.x, leans.y) > FLUSH);
    let frame = frame_around(normal);
    let height = dot(near.edge.tail, normal);
    let separation = dot(far.edge.tail, normal) - height;
    let reach = max(separation, a.radius + b.radius) + margin;
    var outline = overlap(face_in(frame, reference, near), face_in(frame, incident, far), reach, 0.1 * tolerance);

    // Corners and edges that meet off both faces overlap in one point at most, which rounding can lose.
    outline = add_link(outline, bridge(near.edge, far.edge), frame, outline.deepest.z - 4.0 * tolerance, reach);
    if CURVED && max(leans.x, leans.y) == 0.0 {
        // Two sides that lie along each other.
        outline = add_link(outline, link_near(far.edge.tail, near.edge, far.edge), frame, FAR, reach);
        outline = add_link(outline, link_near(far.edge.head, near.edge, far.edge), frame, FAR, reach);
    }
    return Patch(flipped, normal, height, reduce(outline, 4.0 * tolerance));
}
