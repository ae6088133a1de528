// Shades the water fields over the user's scene, and turns that scene's depths into those of `render/surface/rays`. The
// file that imports this supplies `depth_behind`.
#import render/surface/optics
#import render/surface/screen

#buffer read lakes: array<Lake>
@group(1) @binding(0) var scene_color: texture_2d<f32>;

// A ray crosses the layer that the waves move in with this many steps, and then halves the last one this many times.
const MARCHING_STEPS: u32 = 24u;
const HALVINGS: u32 = 6u;
// Ripples only tilt the normal. These are their angles for each metre along x and z, and their greatest slope.
const RIPPLES_X = vec4(5.1, -3.3, 11.7, -17.0);
const RIPPLES_Z = vec4(2.3, 7.4, -9.1, -13.0);
const RIPPLE_SLOPE: f32 = 0.022;
// Foam lines whatever is less than this many metres behind the surface of a lake with waves.
const SHORE_WIDTH: f32 = 0.12;
const SHORE_FOAM: f32 = 0.6;

fn color_behind(pixel: vec2i) -> vec3f {
    return textureLoad(scene_color, pixel, 0).rgb;
}

// The depth of a pixel that has this value in the user's depth buffer.
fn depth_from_clip(pixel: vec2i, clip_depth: f32) -> f32 {
    let point = lens.from_screen * vec4(clip_of_pixel(vec2f(pixel) + 0.5), clip_depth, 1.0);
    let is_sky = clip_depth == 0.0 || clip_depth == 1.0 || point.w == 0.0;
    return select(depth_of(point.xyz / point.w), SKY_DEPTH, is_sky);
}

// A `point` here is in the lake's axes, and counts from the point that the camera looks at.
fn angles_at(lake: Lake, point: vec3f) -> vec4f {
    return lake.angles + lake.along_x * point.x + lake.along_z * point.z;
}

fn height_over(lake: Lake, level: f32, point: vec3f) -> f32 {
    return point.y - level - dot(lake.amplitudes, sin(angles_at(lake, point)));
}

fn surface_normal(lake: Lake, point: vec3f, depth: f32) -> vec3f {
    let slopes = lake.amplitudes * cos(angles_at(lake, point));
    let spot = (point.xz + rotate(conjugate(lake.rotation), camera.origin.offset).xz) / lens.length_unit;
    let numbers = sqrt(RIPPLES_X * RIPPLES_X + RIPPLES_Z * RIPPLES_Z);
    // The sines bend each other's crests, so that they do not show as a grid.
    let plain = RIPPLES_X * spot.x + RIPPLES_Z * spot.y - sqrt(9.81 * numbers) * lens.time;
    let fading = saturate(1.0 - numbers * (pixel_width(depth) / lens.length_unit));
    let ripples = RIPPLE_SLOPE * fading * cos(plain + 1.7 * sin(0.37 * plain.yzwx)) / numbers;
    let slope_x = dot(slopes, lake.along_x) + dot(ripples, RIPPLES_X);
    let slope_z = dot(slopes, lake.along_z) + dot(ripples, RIPPLES_Z);
    return normalize(vec3(-slope_x, 1.0, -slope_z));
}

// The first depth in a span at which a ray is under the surface, or SKY_DEPTH.
fn march(lake: Lake, level: f32, ray: Ray, span: vec2f) -> f32 {
    var dry = span.x;
    var wet = SKY_DEPTH;
    for (var i = 1u; i <= MARCHING_STEPS && wet == SKY_DEPTH; i++) {
        let depth = mix(span.x, span.y, f32(i) / f32(MARCHING_STEPS));
        let is_wet = height_over(lake, level, ray.origin + ray.step * depth) <= 0.0;
        wet = select(wet, depth, is_wet);
        dry = select(depth, dry, is_wet);
    }
    for (var i = 0u; i < HALVINGS && wet < SKY_DEPTH; i++) {
        let depth = 0.5 * (dry + wet);
        let is_wet = height_over(lake, level, ray.origin + ray.step * depth) <= 0.0;
        wet = select(wet, depth, is_wet);
        dry = select(depth, dry, is_wet);
    }
    return wet;
}

// Where a pixel's ray enters a lake. The depth is SKY_DEPTH if it does not before `scene_depth`.
fn enter_lake(lake: Lake, pixel: vec2f, scene_depth: f32) -> WaterPoint {
    let to_lake = conjugate(lake.rotation);
    let seen = ray_through(pixel);
    let ray = Ray(rotate(to_lake, seen.origin), rotate(to_lake, seen.step));
    let center = rotate(to_lake, lake.center);
    let level = center.y + lake.extent.y;
    let step = select(ray.step, vec3(1e-12), abs(ray.step) < vec3(1e-12));
    let to_lower = (center - lake.extent - ray.origin) / step;
    let to_upper = (center + lake.extent + vec3(0.0, lake.highest_crest, 0.0) - ray.origin) / step;
    let entries = min(to_lower, to_upper);
    let exits = max(to_lower, to_upper);
    let span = vec2(max(largest(entries), 0.0), min(-largest(-exits), scene_depth));
    if span.x >= span.y {
        return WaterPoint(SKY_DEPTH, vec3(0.0), 0.0, 0.0);
    }

    // A ray that starts under the surface has come through a side, or the eye is in the water.
    var depth = max(span.x, 1e-3 * length(camera.eye));
    var normal = select(-sign(step) * vec3f(entries == vec3(span.x)), -ray.step, span.x == 0.0);
    var foam = 0.0;
    let comes_from_above = entries.y == span.x && step.y < 0.0;
    if comes_from_above || height_over(lake, level, ray.origin + ray.step * span.x) > 0.0 {
        let under_troughs = select(span.y, (level - lake.highest_crest - ray.origin.y) / step.y, step.y < 0.0);
        let marched = march(lake, level, ray, vec2(span.x, min(span.y, 1.001 * under_troughs)));
        depth = select(marched, span.x, lake.highest_crest == 0.0 && comes_from_above);
        normal = surface_normal(lake, ray.origin + ray.step * min(depth, span.y), depth);
        let shore_width = min(SHORE_WIDTH * lens.length_unit, lake.highest_crest + TINY);
        foam = SHORE_FOAM * saturate(1.0 - (scene_depth - depth) / shore_width);
    }
    return WaterPoint(depth, rotate(lake.rotation, normalize(normal)), (span.y - depth) * length(ray.step), foam);
}

@fragment
fn main_fragment(pixel: Pixel) -> Shaded {
    let scene_depth = depth_behind(vec2i(pixel.position.xy));
    var nearest = WaterPoint(SKY_DEPTH, vec3(0.0), 0.0, 0.0);
    for (var i = 0u; i < lens.lakes; i++) {
        let entered = enter_lake(lakes[i], pixel.position.xy, scene_depth);
        if entered.depth < nearest.depth {
            nearest = entered;
        }
    }
    if nearest.depth == SKY_DEPTH {
        return Shaded(vec4(color_behind(vec2i(pixel.position.xy)), 0.0), scene_depth);
    }
    let shaded = shade_water(pixel.position.xy, nearest);
    let haze = smoothstep(0.2, 1.0, nearest.depth / (2.0 * camera.haze_distance));
    return Shaded(mix(shaded.color, camera.sky, haze), shaded.depth);
}
