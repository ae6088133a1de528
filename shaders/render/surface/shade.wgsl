// Shades the smoothed front of the fluids, over the scene with its lakes.
#import render/surface/optics
#import render/surface/screen

@group(1) @binding(0) var colors_behind: texture_2d<f32>;
@group(1) @binding(1) var depths_behind: texture_2d<f32>;
@group(1) @binding(2) var fronts: texture_2d<f32>;
@group(1) @binding(3) var thicknesses: texture_2d<f32>;

// A splash is full of bubbles, so a fluid is this much less clear than a lake, and tinted even where it is thin.
const CLOUDINESS: f32 = 1.3;
const LEAST_THICKNESS: f32 = 0.45;
// A jump in depth of this many radii is an edge.
const EDGE: f32 = 3.0;
// The front has to stay this many radii before the scene, or smoothing could sink it into a floor.
const LEAST_GAP: f32 = 0.05;

fn color_behind(pixel: vec2i) -> vec3f {
    return textureLoad(colors_behind, pixel, 0).rgb;
}

fn depth_behind(pixel: vec2i) -> f32 {
    return textureLoad(depths_behind, pixel, 0).x;
}

// The front's tangent along a `step` of the screen. It does not reach over an edge.
fn tangent_at(pixel: vec2f, front: vec2f, step: vec2f) -> vec3f {
    let before = textureLoad(fronts, within_image(pixel - step), 0).x;
    let after = textureLoad(fronts, within_image(pixel + step), 0).x;
    let changes = vec2(front.x - before, after - front.x);
    let weights = vec2f(abs(changes) < vec2(EDGE * front.y));
    let change = dot(changes, weights) / max(weights.x + weights.y, 1.0);
    return point_at(pixel + step, front.x + change) - point_at(pixel, front.x);
}

// The thickness is averaged over about a particle, which hides the single balls.
fn thickness_at(pixel: vec2f, radius_in_pixels: f32) -> f32 {
    var sum = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(vec2(tap % 3 - 1, tap / 3 - 1)) * (0.7 * radius_in_pixels);
        sum += textureLoad(thicknesses, within_image(pixel + offset), 0).x;
    }
    return sum / 9.0;
}

@fragment
fn main_fragment(pixel: Pixel) -> Shaded {
    let at = pixel.position.xy;
    let front = textureLoad(fronts, vec2i(at), 0).xy;
    let radius = front.y;
    if radius == 0.0 {
        return Shaded(textureLoad(colors_behind, vec2i(at), 0), depth_behind(vec2i(at)));
    }
    let radius_in_pixels = radius / pixel_width(front.x);
    let step = max(round(0.35 * radius_in_pixels), 1.0);
    let across = cross(tangent_at(at, front, vec2(0.0, step)), tangent_at(at, front, vec2(step, 0.0)));
    let normal = normalize(across) * -sign(dot(across, ray_through(at).step));
    let thickness = CLOUDINESS * thickness_at(at, radius_in_pixels) * radius + LEAST_THICKNESS * lens.length_unit;
    let foam = 1.0 - exp(-textureLoad(thicknesses, vec2i(at), 0).y);
    let depth = min(front.x, depth_behind(vec2i(at)) - LEAST_GAP * radius);
    return shade_water(at, WaterPoint(depth, normal, thickness, foam));
}
