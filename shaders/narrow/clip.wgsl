// The kernel `narrow/manifold` for pairs that have a face to clip by: a polytope on a polytope or a capsule. One
// invocation is a pair. It reads the pair's axis, shapes, bodies and old manifold, and writes its manifold, its slack,
// and the landing plane of a body that lands on an obstacle.
#import geometry/clip
#import narrow/manifold

fn find_patch(a: Convex, b: Convex, axis: vec3f, margin: f32, tolerance: f32) -> PlanePatch {
    let is_best_axis = true;
    return clipped_patch(a, b, axis, is_best_axis, margin, tolerance);
}
