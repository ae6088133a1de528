// Adds up the thickness of the fluid in each pixel, in radii of its front, and the foam on that front.
#import render/surface/splat

@group(1) @binding(1) var fronts: texture_2d<f32>;

// Particles begin to foam at the first of these speeds in m/s, and the share that do is greatest at the second.
const FOAMING_SPEEDS = vec2(1.6, 6.0);
const MOST_FOAMING: f32 = 0.75;
// Foam shows through this many radii of fluid.
const FOAM_DEPTH: f32 = 5.0;
const BUBBLES_ACROSS: f32 = 4.0;
// The whiteness between the bubbles.
const FROTH: f32 = 0.18;

@fragment
fn main_fragment(splat: Splat) -> @location(0) vec2f {
    let front = textureLoad(fronts, vec2i(splat.position.xy), 0).xy;
    if is_hidden(splat) || front.y == 0.0 {
        discard;
    }
    // Over the disc this adds up to the volume of the particle's cube.
    let falloff = 1.0 - dot(splat.across, splat.across);
    let thickness = 24.0 / (PI * BALL_RADIUS * BALL_RADIUS) * falloff * falloff * particle_set.w / front.y;

    let foaming = MOST_FOAMING * smoothstep(FOAMING_SPEEDS.x, FOAMING_SPEEDS.y, splat.speed / lens.length_unit);
    let whiteness = saturate(4.0 * (foaming - unpack4x8unorm(hash(splat.id)).x));
    let nearness = saturate(1.0 - (splat.center_depth - front.x) / (FOAM_DEPTH * front.y));
    // A particle's foam is a few bubbles, which keep their places on it.
    let spot = BUBBLES_ACROSS * (0.5 * splat.across + 0.5);
    let random = unpack4x8unorm(hash(hash(splat.id) + u32(spot.x) + 8u * u32(spot.y)));
    let from_bubble = length(fract(spot) - mix(vec2(0.3), vec2(0.7), random.xy));
    let bubbles = FROTH + saturate(4.0 * (0.45 * random.z - from_bubble) + 0.3);
    return vec2(thickness, whiteness * nearness * falloff * bubbles);
}
