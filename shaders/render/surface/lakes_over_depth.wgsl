// The pass of `render/surface/lakes`, over a depth with one sample in a pixel.
#import render/surface/lakes

@group(1) @binding(1) var scene_depths: texture_2d<f32>;

fn depth_behind(pixel: vec2i) -> f32 {
    return depth_from_clip(pixel, textureLoad(scene_depths, pixel, 0).x);
}
