// The kernel `narrow/decide` for the pairs that have no closed form, with one invocation per pair. It reads the pair's
// shapes, bodies and velocities, and writes either the pair's axis and its place in a later queue, or its flags and
// slack.
//
// It finds the axis by GJK. Pairs whose cores overlap get the separation CORES_OVERLAP, and go on to the separating
// axis test with no axis yet.
#import geometry/gjk
#import narrow/decide

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let radii = a.radius + b.radius;
    // Beyond twice the margin the shapes are clearly apart, so a rough distance will do.
    let far = radii + 2.0 * tick.margin;
    var axis = disjoint_axis(a, b, far, tolerance);
    if CURVED && is_curved(a, b) && axis.separation != CORES_OVERLAP {
        axis = refined_axis(a, b, axis.normal, far, tolerance);
    }
    return Axis(axis.normal, axis.separation - radii);
}
