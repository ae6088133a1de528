// The axis between any two shapes whose cores are apart.
#import geometry/gjk
#import narrow/sweep

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let radii = a.radius + b.radius;
    let axis = core_axis(a, b, radii + 2.0 * tick.margin);
    return Axis(axis.normal, select(CORES_OVERLAP, axis.separation - radii, axis.separation > tolerance));
}
