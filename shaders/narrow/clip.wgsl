// The patch of any two shapes that have a face between them.
#import geometry/clip
#import narrow/manifold

fn find_patch(a: Convex, b: Convex, axis: vec3f, margin: f32, tolerance: f32) -> Patch {
    return clipped_patch(a, b, axis, true, margin, tolerance);
}
