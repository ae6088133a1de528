// The overlap of a reference face and an incident face, seen along z, which is the contact's normal.
//
// Clipping one polygon by the other (Sutherland-Hodgman) would need a buffer as long as the largest face. The corners
// of the overlap are instead streamed into an outline: first the ends of each clipped edge of the incident face, then
// the corners of the reference face that the incident face covers.
#import geometry/feature
#import geometry/outline

// A face is seen edge on if the cosine between its normal and z is under this. Heights over it then mean nothing.
const EDGE_ON_COSINE: f32 = 0.05;
// An interval of a segment is the fractions (x, y) of its length at which it starts and ends. It is empty if x > y.
const WHOLE_INTERVAL = vec2f(0.0, 1.0);
const EMPTY_INTERVAL = vec2f(1.0, 0.0);
// A start that makes any interval empty.
const PAST_THE_END: f32 = 2.0;

// A face of a core, in the contact's frame.
struct Face {
    convex: Convex,
    normal: vec3f,
    // The record of the first corner, and the record after the last.
    corners: vec2u,
}

fn face_in(frame: mat3x3f, core: Convex, feature: Feature) -> Face {
    var turned = core;
    turned.axes = transpose(frame) * core.axes;
    turned.position = core.position * frame;
    return Face(turned, feature.normal * frame, feature.corners);
}

// Returns how far a point lies above a plane, measured along z.
fn height_over(normal: vec3f, on_plane: vec3f, point: vec3f) -> f32 {
    return dot(normal, point - on_plane) / normal.z;
}

// The only faces with an area that a cylinder or a cone offers are its caps.
fn is_disc(face: Face) -> bool {
    return CURVED && face.convex.kind == SHAPE_REVOLVED;
}

// Clips the segment from p to q by the true rim of a cap. The cap's polygon falls short of the rim by 2% of the radius,
// which is room enough for a small shape to stand on.
fn interval_within_disc(face: Face, p: vec2f, q: vec2f, tolerance: f32) -> vec2f {
    let corner = local_point(face.convex, face.corners.x);
    let center = face.convex.position + face.convex.axes[1] * corner.y;
    let radius = length(corner.xz) + tolerance;
    // The segment is lifted into the plane of the cap, where the rim is a circle.
    let slope = -face.normal.xy / face.normal.z;
    let start = vec3(p - center.xy, dot(slope, p - center.xy));
    let along = vec3(q - p, dot(slope, q - p));
    let squared_length = max(length_squared(along), TINY);
    let nearest = -dot(start, along) / squared_length;
    let discriminant = radius * radius - length_squared(start + nearest * along);
    let half_chord = sqrt(max(discriminant, 0.0)) * inverseSqrt(squared_length);
    let interval = vec2(max(nearest - half_chord, 0.0), min(nearest + half_chord, 1.0));
    return select(interval, EMPTY_INTERVAL, discriminant < 0.0);
}

// Returns the interval of the segment from p to q that lies within `tolerance` of a face, seen along z.
fn interval_within(face: Face, p: vec2f, q: vec2f, tolerance: f32) -> vec2f {
    if is_disc(face) {
        return interval_within_disc(face, p, q, tolerance);
    }
    var interval = WHOLE_INTERVAL;
    var tail = point_of(face.convex, face.corners.y - 1u).xy;
    var record = face.corners.x;
    loop {
        let head = point_of(face.convex, record).xy;
        let outward = sign(face.normal.z) * vec2(head.y - tail.y, tail.x - head.x);
        // These are how far p and q lie outside this side of the face, times the side's length.
        let outside = vec2(dot(outward, p - tail), dot(outward, q - tail)) - tolerance * length(outward);
        // The last term keeps the divisor off zero for a parallel segment, whose crossing is not used.
        let crossing = outside.x / (outside.x - outside.y + f32(outside.x == outside.y));
        let entry = select(crossing, PAST_THE_END, outside.y > 0.0);
        interval.x = max(interval.x, select(0.0, entry, outside.x > 0.0));
        interval.y = min(interval.y, select(1.0, crossing, outside.y > 0.0 && outside.x <= 0.0));
        tail = head;
        record++;
        if record >= face.corners.y {
            break;
        }
    }
    return interval;
}

fn add_if_near(outline: Outline, point: vec2f, separation: f32, max_separation: f32) -> Outline {
    if separation <= max_separation {
        return add_point(outline, vec3(point, separation));
    }
    return outline;
}

// Returns the heading with which an outline keeps the corners of a face. Only a hull has blunt corners that matter. A
// face that is not slim gets a fixed heading, because rounding would decide which of its sides is the longest.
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

// Returns the outline of the corners of the overlap at which the faces are at most `max_separation` apart.
fn face_overlap(reference: Face, incident: Face, heading: vec2f, max_separation: f32, tolerance: f32) -> Outline {
    var outline = empty_outline(heading);
    if reference.normal.z < EDGE_ON_COSINE {
        return outline;
    }

    // Clip each edge of the incident face by the reference face.
    let on_reference = point_of(reference.convex, reference.corners.x);
    var tail = point_of(incident.convex, incident.corners.y - 1u);
    var record = incident.corners.x;
    loop {
        let head = point_of(incident.convex, record);
        let interval = interval_within(reference, tail.xy, head.xy, tolerance);
        if interval.x <= interval.y {
            let p = mix(tail, head, interval.x);
            let q = mix(tail, head, interval.y);
            outline = add_if_near(outline, p.xy, height_over(reference.normal, on_reference, p), max_separation);
            outline = add_if_near(outline, q.xy, height_over(reference.normal, on_reference, q), max_separation);
        }
        tail = head;
        record++;
        if record >= incident.corners.y {
            break;
        }
    }
    if incident.normal.z > -EDGE_ON_COSINE {
        return outline;
    }

    // Add the corners of the reference face that the incident face covers.
    let on_incident = tail;
    tail = point_of(reference.convex, reference.corners.y - 1u);
    record = reference.corners.x;
    loop {
        let head = point_of(reference.convex, record);
        if is_disc(incident) {
            // The edges of a cap's polygon are only chords, so the true crossings with its rim are found here.
            let interval = interval_within_disc(incident, tail.xy, head.xy, 0.0);
            if interval.x <= interval.y {
                let p = mix(tail, head, interval.x);
                let q = mix(tail, head, interval.y);
                outline = add_if_near(outline, p.xy, -height_over(incident.normal, on_incident, p), max_separation);
                outline = add_if_near(outline, q.xy, -height_over(incident.normal, on_incident, q), max_separation);
            }
        } else if interval_within(incident, head.xy, head.xy, 0.0).x == 0.0 {
            outline = add_if_near(outline, head.xy, -height_over(incident.normal, on_incident, head), max_separation);
        }
        tail = head;
        record++;
        if record >= reference.corners.y {
            break;
        }
    }
    return outline;
}
