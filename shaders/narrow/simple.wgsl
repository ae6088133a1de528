// The kernel `narrow/decide` for the pairs whose axis has a closed form: any two of spheres and capsules, and a box
// with a sphere. One invocation is a pair of the queue `launch.index`. It reads the pair's shapes, bodies and
// velocities. If the shapes meet, it writes their axis to `axes` and queues the pair for a manifold. If they miss, or
// one is a sensor, it writes only the pair's flags and slack.
#import geometry/segment
#import narrow/decide

// Segments that are closer than this many tolerances count as crossing.
const CROSSING_GAP: f32 = 0.01;

// Returns the core of a capsule, or that of a sphere as a segment of no length.
fn segment_of(core: Convex) -> Segment {
    let half = core.axes[1] * core.scale.y;
    return Segment(core.position - half, core.position + half);
}

fn segments_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let closest = closest_points(segment_of(a), segment_of(b));
    let offset = closest.head - closest.tail;
    let gap = length(offset);
    // Segments that cross are separated across both, parallel ones across either, and coincident spheres upward.
    let across_a = select(a.axes[0], vec3(0.0, 1.0, 0.0), a.kind == SHAPE_SPHERE);
    let across = direction_or(cross(a.axes[1], b.axes[1]), across_a);
    return Axis(select(across, offset / max(gap, TINY), gap > CROSSING_GAP * tolerance), gap);
}

// A point inside the box leaves by the nearest face.
fn box_to_point_axis(box: Convex, point: vec3f) -> Axis {
    let offset = point - box.position;
    let in_box = offset * box.axes;
    let past_faces = abs(in_box) - box.scale;
    let outside = max(past_faces, vec3(0.0));
    let normal = direction_or(outside, pick_least(vec4(-past_faces, FAR)).xyz);
    let separation = length(outside) + min(largest(past_faces), 0.0);
    return Axis(box.axes * select(-normal, normal, in_box >= vec3(0.0)), separation);
}

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    var axis = segments_axis(a, b, tolerance);
    if !shape_is_round(a.kind) {
        axis = box_to_point_axis(a, b.position);
    }
    return Axis(axis.normal, axis.separation - a.radius - b.radius);
}
