// Sun, sky, shadow and haze.

#import render/camera

@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The alpha is how strongly the surface is tiled.
    @location(2) color: vec4f,
}

// The share of the sun that reaches a point. It is lifted off its surface, so as not to shade itself.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let seen = (camera.to_sun * vec4(position + normal * (2.5 * camera.shadow_texel), 1.0)).xyz;
    let uv = seen.xy * vec2(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2f(textureDimensions(shadows));
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        lit += textureSampleCompareLevel(shadows, shadow_sampler, uv + texel * (1.5 * vec2f(vec2(tap % 2, tap / 2)) - 0.75), seen.z);
    }
    return select(lit / 4.0, 1.0, any(abs(seen.xy) > vec2(1.0)) || seen.z > 1.0);
}

fn lit(position: vec3f, normal: vec3f, color: vec4f) -> vec4f {
    let tiles = vec3i(floor((position + camera.origin.offset) / camera.tile + 0.37));
    let albedo = color.rgb * (1.0 - color.a * f32((tiles.x + tiles.z) & 1));
    let to_eye = camera.eye - position;
    let sun = vec3(1.0, 0.93, 0.82) * max(dot(normal, camera.sun), 0.0) * sunlight(position, normal);
    let ambient = mix(vec3(0.12, 0.11, 0.10), vec3(0.34, 0.38, 0.46), 0.5 + 0.5 * normal.y);
    let gloss = 0.2 * pow(max(dot(normal, normalize(camera.sun + normalize(to_eye))), 1e-4), 48.0);
    let haze = smoothstep(0.2, 1.0, length(to_eye) / camera.haze_distance);
    return vec4(mix(albedo * (ambient + sun) + gloss * sun, camera.sky.rgb, haze), 1.0);
}
