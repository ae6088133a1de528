// Smooths the depth of a fluid's front along the screen's `AXIS`, which the file that imports this supplies.
//
// This is a narrow-range filter. A pixel that is much nearer belongs to another sheet of fluid, and is left out
// together with the one opposite it, so that the front does not bend toward it. One that is much farther counts as only
// a little farther, which rounds the edges.
#import render/surface/rays
#import render/surface/screen

@group(1) @binding(0) var fronts: texture_2d<f32>;

const TAPS: i32 = 16;
// These three are in radii of the particles.
const REACH: f32 = 3.2;
const RANGE: f32 = 5.0;
const ROUNDING: f32 = 1.0;

fn depth_at(pixel: vec2f) -> f32 {
    let depth = textureLoad(fronts, within_image(pixel), 0).x;
    return select(depth, SKY_DEPTH, depth == 0.0);
}

@fragment
fn main_fragment(pixel: Pixel) -> @location(0) vec2f {
    let front = textureLoad(fronts, vec2i(pixel.position.xy), 0).xy;
    let radius = front.y;
    if radius == 0.0 {
        return front;
    }
    let reach = max(REACH * radius / pixel_width(front.x), 2.0);
    let stride = max(reach / f32(TAPS), 1.0);
    var sum = 0.0;
    var weights = 1.0;
    for (var tap = 1; tap <= TAPS && f32(tap) <= reach; tap++) {
        // Whole pixels keep the two taps equally far away, or a slope would get stripes.
        let pixels = round(stride * f32(tap));
        let offset = AXIS * pixels;
        let behind = vec2(depth_at(pixel.position.xy - offset), depth_at(pixel.position.xy + offset)) - front.x;
        let limited = select(behind, vec2(ROUNDING * radius), behind > vec2(RANGE * radius));
        let weight = exp(-3.0 * pixels * pixels / (reach * reach)) * f32(all(behind > vec2(-RANGE * radius)));
        sum += weight * (limited.x + limited.y);
        weights += 2.0 * weight;
    }
    return vec2(front.x + sum / weights, radius);
}
