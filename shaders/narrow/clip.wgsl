// The kernel `narrow/manifold` for pairs that have a face to clip by: a polytope on a polytope or a capsule.
#import geometry/clip
#import narrow/manifold

fn find_patch(a: Convex, b: Convex, axis: vec3f, margin: f32, tolerance: f32) -> PlanePatch {
    let is_best_axis = true;
    return clipped_patch(a, b, axis, is_best_axis, margin, tolerance);
}
