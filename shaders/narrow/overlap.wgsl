// The axis of least overlap, in the two steps that the kernels for small and large pairs share. The separating axis
// test sees a cylinder or a cone as its prism or pyramid, so its result is then refined on the true curve.
#import geometry/gjk
#import geometry/sat
#import contact/local_pair

// The best axis in one of `lanes` shares. A prism is exact only along its edges, so one of them faces the other shape.
fn rough_axis(c: LocalPair, lane: u32, lanes: u32) -> Axis {
    var a = c.a.convex;
    var b = c.b.convex;
    if CURVED {
        let offset = direction_or(b.position - a.position, vec3(0.0));
        a = facing(a, offset);
        b = facing(b, -offset);
    }
    return sat_axis(a, b, lane, lanes, negligible(c));
}

fn exact_normal(c: LocalPair, rough: Axis) -> vec3f {
    if CURVED && is_curved(c.a.convex, c.b.convex) {
        return refined_axis(c.a.convex, c.b.convex, rough.normal, FAR, negligible(c)).normal;
    }
    return rough.normal;
}
