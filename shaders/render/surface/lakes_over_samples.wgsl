// The pass of `render/surface/lakes`, over a multisampled depth. A pixel counts as its farthest sample, and the depth
// test of the overlay keeps the water off its nearer ones.
#import render/surface/lakes

@group(1) @binding(1) var scene_depths: texture_multisampled_2d<f32>;

fn depth_behind(pixel: vec2i) -> f32 {
    var farthest = 0.0;
    for (var i = 0; i < i32(textureNumSamples(scene_depths)); i++) {
        farthest = max(farthest, depth_from_clip(pixel, textureLoad(scene_depths, pixel, i).x));
    }
    return farthest;
}
