// Puts the shaded water on the user's target, which may be of another size, and leaves every other pixel as it is.
#import render/surface/rays
#import render/surface/screen

@group(1) @binding(0) var colors: texture_2d<f32>;
@group(1) @binding(1) var depths: texture_2d<f32>;

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn water_color(pixel: Pixel) -> vec4f {
    let color = textureLoad(colors, within_image(pixel.fraction * lens.size), 0);
    if color.a == 0.0 {
        discard;
    }
    return color;
}

@fragment
fn main_fragment(pixel: Pixel) -> Fragment {
    let at = pixel.fraction * lens.size;
    let clip = camera.to_screen * vec4(point_at(at, textureLoad(depths, within_image(at), 0).x), 1.0);
    return Fragment(water_color(pixel), saturate(clip.z / clip.w));
}

// This is for a target with no depth.
@fragment
fn color_fragment(pixel: Pixel) -> @location(0) vec4f {
    return water_color(pixel);
}
