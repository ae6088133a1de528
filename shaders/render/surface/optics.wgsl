// How water looks. The file that imports this supplies `color_behind` and `depth_behind` for a pixel.
#import render/surface/rays

// The share of red, green and blue that a metre of water takes out, and the colour that deep water has instead.
const ABSORPTION = vec3(1.7, 0.62, 0.36);
const DEEP_COLOR = vec3(0.012, 0.11, 0.22);
const FOAM_COLOR = vec3(0.92, 0.96, 0.98);
const ZENITH_TINT = vec3(0.42, 0.58, 0.88);
const GROUND_TINT = vec3(0.35, 0.38, 0.36);
const REFRACTIVE_INDEX: f32 = 1.33;
// The share of light that water reflects when it is seen from straight above.
const LEAST_REFLECTION: f32 = 0.05;
// A refracted ray is followed for this share of its way, and for at most so many metres, since the image has only what
// is in front.
const REFRACTED_SHARE: f32 = 0.25;
const MOST_REFRACTION: f32 = 0.35;
const GLINT: f32 = 1.1;
const GLINT_SHARPNESS: f32 = 120.0;

struct Shaded {
    // The alpha is one if this is water.
    @location(0) color: vec4f,
    @location(1) depth: f32,
}

struct WaterPoint {
    depth: f32,
    normal: vec3f,
    // How far the ray runs through the water.
    thickness: f32,
    foam: f32,
}

fn sky_toward(direction: vec3f) -> vec3f {
    let tint = select(GROUND_TINT, ZENITH_TINT, direction.y > 0.0);
    return camera.sky.rgb * mix(vec3(1.1), tint, sqrt(abs(direction.y)));
}

fn shade_water(pixel: vec2f, water: WaterPoint) -> Shaded {
    let direction = normalize(ray_through(pixel).step);
    let bent = refract(direction, water.normal, 1.0 / REFRACTIVE_INDEX);
    let reach = min(REFRACTED_SHARE * water.thickness, MOST_REFRACTION * lens.length_unit);
    let refracted = pixel_of(point_at(pixel, water.depth) + bent * reach);
    // What is in front of the water must not show in it.
    let behind = color_behind(select(vec2i(pixel), refracted, depth_behind(refracted) > water.depth));

    let sunlight = 0.55 + 0.45 * max(dot(water.normal, camera.sun), 0.0);
    let passed = exp(-ABSORPTION * (water.thickness / lens.length_unit));
    let inside = mix(DEEP_COLOR * sunlight * 1.3, behind, passed);
    let grazing = saturate(1.0 + dot(direction, water.normal));
    let fresnel = mix(LEAST_REFLECTION, 1.0, grazing * grazing * grazing * grazing);
    let mirrored = reflect(direction, water.normal);
    let glint = GLINT * pow(max(dot(mirrored, camera.sun), 1e-4), GLINT_SHARPNESS);
    let color = mix(inside, sky_toward(mirrored), fresnel) + glint;
    return Shaded(vec4(mix(color, FOAM_COLOR * sunlight, water.foam), 1.0), water.depth);
}
