// The axis between any two shapes whose cores are apart.
#import geometry/gjk
#import narrow/decide

fn find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis {
    let radii = a.radius + b.radius;
    let axis = apart_axis(a, b, radii + 2.0 * tick.margin, tolerance);
    return Axis(axis.normal, axis.separation - radii);
}
