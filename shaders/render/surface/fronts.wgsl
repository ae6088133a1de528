// Finds the depth of the nearest ball in each pixel, and its particle's radius.
#import render/surface/splat

struct Front {
    @location(0) depth_and_radius: vec2f,
    @builtin(frag_depth) order: f32,
}

@fragment
fn main_fragment(splat: Splat) -> Front {
    if is_hidden(splat) {
        discard;
    }
    let depth = max(splat.center_depth - FLATNESS * bulge_of(splat), TINY);
    return Front(vec2(depth, particle_set.w), depth / (depth + length(camera.eye)));
}
