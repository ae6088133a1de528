// The space that a pair's convex shape can reach in this tick, as its concave shape sees it. The concave shape is
// always the pair's shape a.
#import geometry/concave
#import contact/local_pair
#import types/concave

// An oriented box that is grown by a radius, and swept along `travel`.
struct SweptBox {
    center: vec3f,
    half_axes: mat3x3f,
    radius: f32,
    travel: vec3f,
}

fn concave_in(local: LocalPair) -> ConcaveShape {
    return concave_of(local.a.shape, local.a.origin, local.a.rotation);
}

// Returns the centre of the largest ball in a shape. The side of a triangle that this is on is the side that pushes.
fn inner_center_of(member: PairShape) -> vec3f {
    return member.origin + rotate(member.rotation, member.shape.inner_center);
}

fn swept_box_of(local: LocalPair) -> SweptBox {
    let b = local.b.convex;
    let extent = local.b.shape.extent;
    // The concave shape's rotation moves a point by at most the angle times its lever arm, and at most twice that arm.
    let lever = distance(b.position, local.a.center_of_mass) + length(extent) + length(local.travel) + local.b.swing;
    let concave_swing = min(length(local.a.delta_rotation), 2.0) * lever;
    let radius = b.radius + tick.margin + local.b.swing + concave_swing;
    let half_axes = mat3x3(b.axes[0] * extent.x, b.axes[1] * extent.y, b.axes[2] * extent.z);
    return SweptBox(b.position, half_axes, radius, local.travel);
}

// The bounds of a swept box in the concave shape's local frame, for testing against the nodes of its tree.
struct SweptBounds {
    center: vec3f,
    half_size: vec3f,
    inverse_travel: vec3f,
}

fn swept_bounds_of(concave: ConcaveShape, swept: SweptBox) -> SweptBounds {
    let bounds = concave_local_bounds(concave, swept.center, swept.half_axes, swept.radius);
    let inverse_travel = reciprocal(swept.travel * concave.axes / concave.scale);
    return SweptBounds(0.5 * (bounds.lower + bounds.upper), 0.5 * (bounds.upper - bounds.lower), inverse_travel);
}

fn reaches_node(swept: SweptBounds, node: Bounds) -> bool {
    return ray_hits_bounds(widen(node, swept.half_size), swept.center, swept.inverse_travel, 1.0);
}

// Whether any part of a swept box gets behind a plane.
fn reaches_behind(swept: SweptBox, normal: vec3f, on_plane: vec3f) -> bool {
    let half_width = dot(abs(normal * swept.half_axes), vec3(1.0)) + swept.radius;
    return dot(swept.center - on_plane, normal) + min(dot(swept.travel, normal), 0.0) <= half_width;
}
