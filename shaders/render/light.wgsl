// The shading of solid surfaces: a sun with a shadow map, light from the sky and the ground, and haze.

#import render/camera

@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const SUN_COLOR = vec3(1.0, 0.93, 0.82);
const GROUND_LIGHT = vec3(0.12, 0.11, 0.10);
const SKY_LIGHT = vec3(0.34, 0.38, 0.46);
// The strength and the exponent of the Blinn-Phong highlight.
const SPECULAR = 0.2;
const SHININESS = 48.0;
// How far a point is lifted off its surface before it is looked up in the shadow map, in texels. Without that the
// surface would shade itself.
const NORMAL_BIAS = 2.5;
// Static shapes are chequered with tiles. These are shifted by this fraction of their width, so that a face at a round
// coordinate does not flicker between two.
const TILE_SHIFT = 0.37;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The alpha is how much darker every other tile is.
    @location(2) color: vec4f,
}

// The share of the sun that reaches a point, from four taps of the shadow map. A point outside the map is fully lit.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let in_map = (camera.to_sun * vec4(position + normal * (NORMAL_BIAS * camera.shadow_texel), 1.0)).xyz;
    let uv = in_map.xy * vec2(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2f(textureDimensions(shadows));
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = 1.5 * vec2f(vec2(tap % 2, tap / 2)) - 0.75;
        lit += textureSampleCompareLevel(shadows, shadow_sampler, uv + texel * offset, in_map.z);
    }
    let is_outside = any(abs(in_map.xy) > vec2(1.0)) || in_map.z > 1.0;
    return select(lit / 4.0, 1.0, is_outside);
}

// The colour that a point of a surface has on the screen.
fn shade(position: vec3f, normal: vec3f, color: vec4f) -> vec4f {
    let tile = vec3i(floor((position + camera.origin.offset) / camera.tile + TILE_SHIFT));
    let albedo = color.rgb * (1.0 - color.a * f32((tile.x + tile.z) & 1));
    let to_eye = camera.eye - position;
    let sun = SUN_COLOR * max(dot(normal, camera.sun), 0.0) * sun_visibility(position, normal);
    let ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y);
    let halfway = normalize(camera.sun + normalize(to_eye));
    let highlight = SPECULAR * pow(max(dot(normal, halfway), 1e-4), SHININESS);
    let haze = smoothstep(0.2, 1.0, length(to_eye) / camera.haze_distance);
    return vec4(mix(albedo * (ambient + sun) + highlight * sun, camera.sky.rgb, haze), 1.0);
}
