// The axis of least overlap, in the two steps that the kernels for small and large hulls share. The separating axis
// test sees a cylinder or a cone as its prism or pyramid, so the test's result is then refined on the true curve.
#import geometry/gjk
#import geometry/sat
#import contact/local_pair

// Returns the best of every `stride`th axis, from `first` on.
fn overlap_axis(local: LocalPair, first: u32, stride: u32) -> Axis {
    var a = local.a.convex;
    var b = local.b.convex;
    if CURVED {
        // A prism is exact only along its edges, so one of them is turned to face the other shape.
        let toward_b = direction_or(b.position - a.position, vec3(0.0));
        a = facing(a, toward_b);
        b = facing(b, -toward_b);
    }
    return sat_axis(a, b, first, stride, tolerance_of(local));
}

fn refined_normal(local: LocalPair, rough: Axis) -> vec3f {
    if CURVED && is_curved(local.a.convex, local.b.convex) {
        return refined_axis(local.a.convex, local.b.convex, rough.normal, FAR, tolerance_of(local)).normal;
    }
    return rough.normal;
}
