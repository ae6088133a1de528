// The contact points of a polytope on a polytope or a capsule, given the axis between them. Cylinders and cones count
// as polytopes.
//
// Each core offers the feature that faces the other. The face that is better aligned with the axis is the reference
// face, and the other is the incident face. The points are the corners of their overlap, seen along the axis. The
// closest points of the features' edges are added for shapes that meet off both faces.
//
// A `tolerance` is a length too small to matter to either shape: see `tolerance_of` in `contact/local_pair`.
#import common/tick
#import geometry/face_overlap

// A face is flush with the axis if the cosine between the axis and its normal is over this. Its normal is then used.
const FLUSH_COSINE: f32 = 0.99999;
// The angle, in radians each way, over which a rim is searched for a point that lies over a face.
const RIM_SPAN: f32 = 0.02;
// In tolerances, this is how far outside the reference face a point may lie.
const FACE_PADDING: f32 = 0.1;
// In tolerances, this is how much deeper or wider a point has to make the patch in order to count.
const MIN_POINT_GAIN: f32 = 4.0;
// Two closest points face each other along the axis if they are offset across it by less than this many tolerances,
// plus this slope times their gap.
const MAX_FACING_OFFSET: f32 = 10.0;
const MAX_FACING_SLOPE: f32 = 0.02;

// Returns the radius of a cylinder or a cone, and zero for any other core.
fn rim_radius(core: Convex) -> f32 {
    return select(0.0, local_point(core, core.vertices).x, core.kind == SHAPE_REVOLVED);
}

// The least error in the axis moves the deepest point of a large rim a long way round, where a small face may not be.
// This adds the nearest point of the rim that is over the face, if that point is deeper than the outline's deepest.
// `tip` is the deepest point of the rim, and the core `rim` has been turned to face it.
fn add_rim_crossing(
    outline: Outline,
    face: Face,
    rim: Convex,
    tip: vec3f,
    max_separation: f32,
    tolerance: f32,
) -> Outline {
    let radius = dot(tip - rim.position, rim.axes[0]);
    let half_span = RIM_SPAN * radius * rim.axes[2];
    let interval = interval_within(face, (tip - half_span).xy, (tip + half_span).xy, 0.0);
    if interval.x > interval.y {
        return outline;
    }
    // The tip is at the middle of the tangent. The point follows the circle from there, to second order in the angle.
    let angle = RIM_SPAN * (2.0 * clamp(0.5, interval.x, interval.y) - 1.0);
    let point = tip + radius * (angle * rim.axes[2] - 0.5 * angle * angle * rim.axes[0]);
    let gap = height_over(face.normal, point_of(face.convex, face.corners.x), point);
    if gap < outline.deepest.z - tolerance {
        return add_if_near(outline, point.xy, gap, max_separation);
    }
    return outline;
}

// Returns a rough size, which serves only to tell the larger of two cores.
fn rough_size(core: Convex, edge: Segment) -> f32 {
    return distance(edge.tail, edge.head) + distance(edge.tail, core.position);
}

// Returns the normal of a face that is flush with the axis, or else the axis.
fn snapped_to_face(core: Convex, axis: vec3f) -> vec3f {
    let normal = support_feature(facing(core, axis), axis).normal;
    return select(axis, normal, dot(normal, axis) > FLUSH_COSINE);
}

// `closest` leads from a point of the reference edge to a point of the incident edge, which was drawn back by
// `retreat`. This adds the second point, if the two face each other along z and their gap is under `gap_to_beat`.
fn add_edge_point(
    outline: Outline,
    closest: Segment,
    retreat: f32,
    gap_to_beat: f32,
    max_separation: f32,
    tolerance: f32,
) -> Outline {
    let offset = closest.head - closest.tail;
    let gap = offset.z - retreat;
    if length(offset.xy) < MAX_FACING_OFFSET * tolerance + MAX_FACING_SLOPE * abs(gap) && gap < gap_to_beat {
        return add_if_near(outline, closest.head.xy, gap, max_separation);
    }
    return outline;
}

// Returns the points that are within `margin` of touching, or of the deepest. `rough_axis` leads from the first core to
// the second. `is_best_axis` says that it is the pair's best axis, along which the cores must meet somewhere. Along any
// other axis they may not overlap at all, and the patch may be empty.
fn clipped_patch(
    first: Convex,
    second: Convex,
    rough_axis: vec3f,
    is_best_axis: bool,
    margin: f32,
    tolerance: f32,
) -> PlanePatch {
    var a = first;
    var b = second;
    var axis = rough_axis;
    if CURVED && is_curved(a, b) {
        // A cylinder that faced a little aside would start to roll on flat ground, so the axis snaps to a flush face.
        // On a large cylinder it must not, since even a slight turn moves the side a long way, and off a small shape.
        let snapped = -snapped_to_face(b, -snapped_to_face(a, axis));
        axis = select(axis, snapped, distance(snapped, axis) * max(rim_radius(a), rim_radius(b)) < tick.slop);
        a = facing(a, axis);
        b = facing(b, -axis);
    }

    // Choose the reference face. Of two flush faces it should be the larger shape's, whose plane then holds wherever
    // the other shape slides. Size is judged by `scale`, which is 1 for any hull, cylinder or cone.
    var reference_core = a;
    var incident_core = b;
    var reference = support_feature(a, axis);
    var incident = support_feature(b, -axis);
    let alignment_a = dot(reference.normal, axis);
    let alignment_b = -dot(incident.normal, axis);
    let is_b_larger = largest(b.scale) > largest(a.scale) && a.kind != SHAPE_CONCAVE;
    let is_flipped = select(alignment_b > alignment_a, is_b_larger, min(alignment_a, alignment_b) > FLUSH_COSINE);
    if is_flipped {
        reference_core = b;
        incident_core = a;
        let feature_a = reference;
        reference = incident;
        incident = feature_a;
    }
    let alignment = max(alignment_a, alignment_b);
    let normal = select(select(axis, -axis, is_flipped), reference.normal, alignment > FLUSH_COSINE);
    let frame = frame_around(normal);
    let height = dot(reference.edge.tail, normal);
    let separation = dot(incident.edge.tail, normal) - height;
    let max_separation = max(separation, a.radius + b.radius) + margin;
    let min_gain = MIN_POINT_GAIN * tolerance;

    // Overlap the two faces.
    let reference_face = face_in(frame, reference_core, reference);
    let incident_face = face_in(frame, incident_core, incident);
    let is_reference_smaller = rough_size(reference_core, reference.edge) < rough_size(incident_core, incident.edge);
    var smaller_face = incident_face;
    if is_reference_smaller {
        smaller_face = reference_face;
    }
    let heading = heading_of(smaller_face);
    var outline = face_overlap(reference_face, incident_face, heading, max_separation, FACE_PADDING * tolerance);
    let is_large_rim = incident_core.kind == SHAPE_REVOLVED
        && is_reference_smaller
        && all(incident.normal == vec3(0.0));
    if CURVED && is_best_axis && is_large_rim && reference_face.normal.z >= EDGE_ON_COSINE {
        let tip = incident.edge.tail * frame;
        outline = add_rim_crossing(outline, reference_face, incident_face.convex, tip, max_separation, min_gain);
    }

    // Corners, edges and rims that meet off both faces overlap in one point at most, which rounding can lose. The
    // closest points of their edges give that point, but they face each other only once the cores are drawn apart.
    let retreat = max(-separation, 0.0);
    let reference_edge = Segment(reference.edge.tail * frame, reference.edge.head * frame);
    let incident_edge = Segment(
        (incident.edge.tail + retreat * normal) * frame,
        (incident.edge.head + retreat * normal) * frame,
    );
    let closest = closest_points(reference_edge, incident_edge);
    outline = add_edge_point(outline, closest, retreat, outline.deepest.z - min_gain, max_separation, tolerance);
    if CURVED && is_curved(a, b) {
        if alignment <= FLUSH_COSINE {
            // A curved side that lies along another side, or along an edge, needs a point at each end.
            let at_tail = closest_points_near(incident_edge.tail, reference_edge, incident_edge);
            outline = add_edge_point(outline, at_tail, retreat, FAR, max_separation, tolerance);
            let at_head = closest_points_near(incident_edge.head, reference_edge, incident_edge);
            outline = add_edge_point(outline, at_head, retreat, FAR, max_separation, tolerance);
        }
        // No axis of a curved shape is exact, so the features can miss each other. That must not lose the contact. The
        // error moves a point in proportion to the size of its shape, so the smaller shape's point is taken.
        let gap = closest.head.z - closest.tail.z - retreat;
        if is_best_axis && gap < outline.deepest.z - min_gain {
            let point = select(closest.head.xy, closest.tail.xy, is_reference_smaller);
            outline = add_if_near(outline, point, gap, max_separation);
        }
    }
    var reduced = reduce(outline, min_gain);
    if reduced.count == 4u && any(heading != FIXED_HEADING) {
        reduced.points = at_full_width(reduced.points, outline, min_gain);
    }
    return PlanePatch(is_flipped, normal, height, reduced);
}
