// The patch of a sphere on any shape, or of two capsules.
#import geometry/segment
#import narrow/manifold

// Capsules lie along each other, on two points, while the sine of their angle is under this.
const PARALLEL: f32 = 0.1;

fn spine(c: Convex) -> Segment {
    return Segment(point_of(c, c.vertices), point_of(c, c.faces - 1u));
}

fn patch_point(link: Segment, frame: mat3x3f) -> vec3f {
    return vec3((link.head * frame).xy, dot(link.head - link.tail, frame[2]));
}

fn find_patch(a: Convex, b: Convex, normal: vec3f, margin: f32, tolerance: f32) -> Patch {
    let frame = frame_around(normal);
    let top = support(a, normal);
    var p = patch_point(Segment(top, b.position), frame);
    var q = p;
    if b.kind == SHAPE_CAPSULE {
        let spine_a = spine(a);
        let spine_b = spine(b);
        let tail = patch_point(link_near(spine_b.tail, spine_a, spine_b), frame);
        let head = patch_point(link_near(spine_b.head, spine_a, spine_b), frame);
        let nearest = patch_point(bridge(spine_a, spine_b), frame);
        let lie_along = length(cross(a.axes[1], b.axes[1])) < PARALLEL && min(tail.z, head.z) < nearest.z + tolerance;
        p = select(nearest, tail, lie_along);
        q = select(nearest, head, lie_along);
    }
    let points = Points(vec4(p.x, q.xxx), vec4(p.y, q.yyy), vec4(p.z, q.zzz));
    return Patch(false, normal, dot(top, normal), Reduced(points, 1u + u32(distance(p.xy, q.xy) > tolerance)));
}
