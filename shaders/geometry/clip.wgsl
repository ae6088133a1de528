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
// In radians: how far round a rim its deepest point is looked for.
const RIM_SPAN: f32 = 0.02;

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

// The only faces that a cylinder or a cone offers are its caps.
fn is_disc(face: Face) -> bool {
    return CURVED && face.convex.kind == SHAPE_REVOLVED;
}

// A cap clips by its true rim. Its polygon falls short of that by 2% of the radius, where a small shape can stand.
fn stretch_within_disc(face: Face, p: vec2f, q: vec2f, tolerance: f32) -> vec2f {
    let corner = local_point(face.convex, face.corners.x);
    let center = face.convex.position + face.convex.axes[1] * corner.y;
    let radius = length(corner.xz) + tolerance;
    let slope = -face.normal.xy / face.normal.z;
    let start = vec3(p - center.xy, dot(slope, p - center.xy));
    let along = vec3(q - p, dot(slope, q - p));
    let squared_length = max(length_squared(along), TINY);
    let nearest = -dot(start, along) / squared_length;
    let room = radius * radius - length_squared(start + nearest * along);
    let half_chord = sqrt(max(room, 0.0)) * inverseSqrt(squared_length);
    return select(vec2(max(nearest - half_chord, 0.0), min(nearest + half_chord, 1.0)), vec2(1.0, 0.0), room < 0.0);
}

// The stretch of the way from `p` to `q` that lies within the face, seen along z. Empty if reversed.
fn stretch_within(face: Face, p: vec2f, q: vec2f, tolerance: f32) -> vec2f {
    if is_disc(face) {
        return stretch_within_disc(face, p, q, tolerance);
    }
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

// The heading of an outline that keeps the corners of a face. Only a hull has blunt ones that matter. A stout face gets
// a fixed heading, because rounding would decide which of its sides is the longest.
fn heading_of(face: Face) -> vec2f {
    if face.convex.kind != SHAPE_HULL {
        return FIXED_HEADING;
    }
    let origin = point_of(face.convex, face.corners.y - 1u).xy;
    var proportions = Proportions();
    var tail = vec2(0.0);
    for (var record = face.corners.x; record < face.corners.y; record++) {
        let head = point_of(face.convex, record).xy - origin;
        proportions = with_side(proportions, tail, head);
        tail = head;
    }
    return select(FIXED_HEADING, proportions.longest_side, is_slim(proportions));
}

fn overlap(reference: Face, incident: Face, heading: vec2f, reach: f32, tolerance: f32) -> Outline {
    var outline = empty_outline(heading);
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
    let on_incident = tail;
    tail = point_of(reference.convex, reference.corners.y - 1u);
    record = reference.corners.x;
    loop {
        let head = point_of(reference.convex, record);
        if is_disc(incident) {
            // The edges of a cap's polygon are only chords, so the true crossings with its rim are found here.
            let stretch = stretch_within_disc(incident, tail.xy, head.xy, 0.0);
            if stretch.x <= stretch.y {
                let p = mix(tail, head, stretch.x);
                let q = mix(tail, head, stretch.y);
                outline = add_if_within(outline, p.xy, -height_over(incident.normal, on_incident, p), reach);
                outline = add_if_within(outline, q.xy, -height_over(incident.normal, on_incident, q), reach);
            }
        } else if stretch_within(incident, head.xy, head.xy, 0.0).x == 0.0 {
            outline = add_if_within(outline, head.xy, -height_over(incident.normal, on_incident, head), reach);
        }
        tail = head;
        record++;
        if record >= reference.corners.y {
            break;
        }
    }
    return outline;
}

// Zero for a core that is not curved.
fn rim_radius(c: Convex) -> f32 {
    return select(0.0, local_point(c, c.vertices).x, c.kind == SHAPE_REVOLVED);
}

// The least error in the axis moves the deepest point of a large rim a long way round, where a small face may not be.
// If so, this adds the nearest point of the rim that is over the face. `tip` is the deepest, and `rim` is turned to it.
fn add_rim_crossing(outline: Outline, face: Face, rim: Convex, tip: vec3f, reach: f32, tolerance: f32) -> Outline {
    let radius = dot(tip - rim.position, rim.axes[0]);
    let half_span = RIM_SPAN * radius * rim.axes[2];
    let stretch = stretch_within(face, (tip - half_span).xy, (tip + half_span).xy, 0.0);
    if stretch.x > stretch.y {
        return outline;
    }
    let angle = RIM_SPAN * (2.0 * clamp(0.5, stretch.x, stretch.y) - 1.0);
    let p = tip + radius * (angle * rim.axes[2] - 0.5 * angle * angle * rim.axes[0]);
    let gap = height_over(face.normal, point_of(face.convex, face.corners.x), p);
    if gap < outline.deepest.z - tolerance {
        return add_if_within(outline, p.xy, gap, reach);
    }
    return outline;
}

// A rough measure, for telling the larger of two cores.
fn size_of(c: Convex, edge: Segment) -> f32 {
    return distance(edge.tail, edge.head) + distance(edge.tail, c.position);
}

// The normal of a face that is flush with the axis, or else the axis.
fn squared_up(c: Convex, axis: vec3f) -> vec3f {
    let normal = feature(facing(c, axis), axis).normal;
    return select(axis, normal, dot(normal, axis) > FLUSH);
}

// Adds the far end of a link that runs along z, if it is deeper than `depth`. The far edge was drawn back by `retreat`.
fn add_link(outline: Outline, link: Segment, retreat: f32, depth: f32, reach: f32, tolerance: f32) -> Outline {
    let offset = link.head - link.tail;
    let gap = offset.z - retreat;
    if length(offset.xy) < 10.0 * tolerance + 0.02 * abs(gap) && gap < depth {
        return add_if_within(outline, link.head.xy, gap, reach);
    }
    return outline;
}

// It has the points that are within `margin` of touching, or of the deepest. `is_separating` says that the axis is the
// pair's best one, along which they must meet somewhere. Along any other they may not overlap at all.
fn clipped_patch(first: Convex, second: Convex, rough_axis: vec3f, is_separating: bool, margin: f32, tolerance: f32) -> Patch {
    var a = first;
    var b = second;
    var axis = rough_axis;
    if CURVED && is_curved(a, b) {
        // Facing a little aside would set a cylinder rolling on level ground. But on a large one even a slight turn
        // moves the side a long way, and off a small shape.
        let squared = -squared_up(b, -squared_up(a, axis));
        axis = select(axis, squared, distance(squared, axis) * max(rim_radius(a), rim_radius(b)) < tick.slop);
        a = facing(a, axis);
        b = facing(b, -axis);
    }
    var reference = a;
    var incident = b;
    var near = feature(a, axis);
    var far = feature(b, -axis);

    // Between two flush faces the larger shape gives the plane, which then holds wherever the other slides.
    let leans = vec2(dot(near.normal, axis), -dot(far.normal, axis));
    let is_larger = largest(b.scale) > largest(a.scale) && a.kind != SHAPE_CONCAVE;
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
    let near_face = face_in(frame, reference, near);
    let far_face = face_in(frame, incident, far);
    let is_near_smaller = size_of(reference, near.edge) < size_of(incident, far.edge);
    var smaller_face = far_face;
    if is_near_smaller {
        smaller_face = near_face;
    }
    var outline = overlap(near_face, far_face, heading_of(smaller_face), reach, 0.1 * tolerance);
    let is_large_rim = incident.kind == SHAPE_REVOLVED && is_near_smaller && all(far.normal == vec3(0.0));
    if CURVED && is_separating && is_large_rim && near_face.normal.z >= EDGE_ON {
        outline = add_rim_crossing(outline, near_face, far_face.convex, far.edge.tail * frame, reach, 4.0 * tolerance);
    }

    // Corners, edges and rims that meet off both faces overlap in one point at most, which rounding can lose. The nearest
    // points of their edges face each other only once the cores are drawn apart.
    let retreat = max(-separation, 0.0);
    let near_edge = Segment(near.edge.tail * frame, near.edge.head * frame);
    let far_edge = Segment((far.edge.tail + retreat * normal) * frame, (far.edge.head + retreat * normal) * frame);
    let nearest = bridge(near_edge, far_edge);
    outline = add_link(outline, nearest, retreat, outline.deepest.z - 4.0 * tolerance, reach, tolerance);
    if CURVED && is_curved(a, b) {
        if max(leans.x, leans.y) <= FLUSH {
            // A side that lies along another side or an edge.
            outline = add_link(outline, link_near(far_edge.tail, near_edge, far_edge), retreat, FAR, reach, tolerance);
            outline = add_link(outline, link_near(far_edge.head, near_edge, far_edge), retreat, FAR, reach, tolerance);
        }
        // No axis of a curved shape is exact, so the features can miss each other. That must not lose the contact. The
        // error moves a point in proportion to the size of its shape, so the smaller one's is taken.
        let gap = nearest.head.z - nearest.tail.z - retreat;
        if is_separating && gap < outline.deepest.z - 4.0 * tolerance {
            outline = add_if_within(outline, select(nearest.head.xy, nearest.tail.xy, is_near_smaller), gap, reach);
        }
    }
    return Patch(flipped, normal, height, reduce(outline, 4.0 * tolerance));
}
