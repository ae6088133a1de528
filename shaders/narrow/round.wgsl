// The kernel `narrow/manifold` for pairs that need no clipping: a sphere on any shape, which has one point, and two
// capsules, which have one or two. One invocation is a pair of the queue `launch.index`. It reads the pair's axis,
// shapes, bodies and old manifold, and writes the new manifold, the pair's slack and any landing plane.
#import geometry/segment
#import narrow/manifold

// Two capsules can touch at two points only if the sine of the angle between their axes is under this.
const PARALLEL_SINE: f32 = 0.1;

fn segment_of(capsule: Convex) -> Segment {
    return Segment(point_of(capsule, capsule.vertices), point_of(capsule, capsule.faces - 1u));
}

// `closest` leads from a point of a's core to a point of b's. This returns the second as (x, y, separation).
fn patch_point(closest: Segment, frame: mat3x3f) -> vec3f {
    return vec3((closest.head * frame).xy, dot(closest.head - closest.tail, frame[2]));
}

fn find_patch(a: Convex, b: Convex, normal: vec3f, margin: f32, tolerance: f32) -> PlanePatch {
    let frame = frame_around(normal);
    let on_plane = support(a, normal);
    var p = patch_point(Segment(on_plane, b.position), frame);
    var q = p;
    if b.kind == SHAPE_CAPSULE {
        let segment_a = segment_of(a);
        let segment_b = segment_of(b);
        let tail = patch_point(closest_points_near(segment_b.tail, segment_a, segment_b), frame);
        let head = patch_point(closest_points_near(segment_b.head, segment_a, segment_b), frame);
        let nearest = patch_point(closest_points(segment_a, segment_b), frame);
        let are_parallel = length(cross(a.axes[1], b.axes[1])) < PARALLEL_SINE;
        let lie_along = are_parallel && min(tail.z, head.z) < nearest.z + tolerance;
        // The deeper end comes first. As in any outline, position decides between two that are equally deep.
        let is_head_deeper = dot(head, DEPTH_WEIGHTS) < dot(tail, DEPTH_WEIGHTS);
        p = select(nearest, select(tail, head, is_head_deeper), lie_along);
        q = select(nearest, select(head, tail, is_head_deeper), lie_along);
    }
    let points = Points(vec4(p.x, q.xxx), vec4(p.y, q.yyy), vec4(p.z, q.zzz));
    let point_count = select(1u, 2u, distance(p.xy, q.xy) > tolerance);
    return PlanePatch(false, normal, dot(on_plane, normal), ReducedPoints(points, point_count));
}
