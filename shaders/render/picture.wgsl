// Draws shapes where the step's own buffers have them: once from the sun for shadows, and once for the eye.
// Everything is relative to the point that the camera looks at.
#import common/math
#import types/body
#import types/shape

struct Camera {
    to_screen: mat4x4f,
    to_sun: mat4x4f,
    cell: vec3i,
    cell_size: f32,
    offset: vec3f,
    shadow_texel: f32,
    sun: vec3f,
    tile: f32,
    eye: vec3f,
    haze_distance: f32,
    sky: vec4f,
}

var<uniform> camera: Camera;
var<storage> bodies: array<Body>;
#sheet shapes: Shape
@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) shape: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The alpha is how strongly the surface is tiled.
    @location(2) color: vec4f,
}

fn color_of(slot: u32, flags: u32) -> vec4f {
    var palette = array(
        vec3(0.80, 0.22, 0.10), vec3(0.90, 0.55, 0.10), vec3(0.10, 0.42, 0.48),
        vec3(0.12, 0.20, 0.42), vec3(0.82, 0.74, 0.58), vec3(0.36, 0.50, 0.16),
    );
    if has(flags, BODY_DYNAMIC) {
        return vec4(palette[hash(slot) % 6u], 0.0);
    }
    return select(vec4(0.46, 0.45, 0.43, 0.08), vec4(0.20, 0.22, 0.26, 0.0), has(flags, BODY_KINEMATIC));
}

fn surface_of(vertex: Vertex, projection: mat4x4f) -> Surface {
    let shape = shapes_at(vertex.shape);
    let body = bodies[shape.body];
    let rotation = compose(body.rotation, shape.rotation);
    let origin = vec3f(body.cell - camera.cell) * camera.cell_size + (body.offset - camera.offset);
    let position = origin + rotate(body.rotation, shape.position) + rotate(rotation, vertex.position * shape.scale);
    // A body that the GPU has killed collapses to a point, and so does a level's triangle seen from behind.
    let normal = rotate(rotation, normalize(vertex.normal / shape.scale));
    let is_unseen = has(body.flags, BODY_DEAD) || (shape.kind == SHAPE_LEVEL && dot(normal, camera.eye - position) < 0.0);
    let clip = select(projection * vec4(position, 1.0), vec4(0.0, 0.0, -1.0, 1.0), is_unseen);
    return Surface(clip, position, normal, color_of(shape.body, body.flags));
}

@vertex
fn from_sun(vertex: Vertex) -> @builtin(position) vec4f {
    return surface_of(vertex, camera.to_sun).clip;
}

@vertex
fn from_eye(vertex: Vertex) -> Surface {
    return surface_of(vertex, camera.to_screen);
}

// A point of a ball at a set's origin, and the particle that it is to be moved to.
struct Droplet {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) center_and_mass: vec4f,
    @location(3) velocity: vec3f,
}

@vertex
fn particle_from_sun(droplet: Droplet) -> @builtin(position) vec4f {
    return camera.to_sun * vec4(droplet.position + droplet.center_and_mass.xyz, 1.0);
}

// Its mass picks its colour, which pales with its speed.
@vertex
fn particle_from_eye(droplet: Droplet) -> Surface {
    let position = droplet.position + droplet.center_and_mass.xyz;
    let color = color_of(bitcast<u32>(droplet.center_and_mass.w), BODY_DYNAMIC);
    let foam = 0.6 * saturate(length(droplet.velocity) / 5.0);
    return Surface(camera.to_screen * vec4(position, 1.0), position, droplet.normal, mix(color, vec4(vec3(0.9), 0.0), foam));
}

// The share of the sun that reaches a point. It is lifted off its surface, so as not to shade itself.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let seen = (camera.to_sun * vec4(position + normal * (2.5 * camera.shadow_texel), 1.0)).xyz;
    let uv = seen.xy * vec2(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2f(textureDimensions(shadows));
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        lit += textureSampleCompareLevel(shadows, shadow_sampler, uv + texel * vec2f(vec2(tap % 3, tap / 3) - 1), seen.z);
    }
    return select(lit / 9.0, 1.0, any(abs(seen.xy) > vec2(1.0)) || seen.z > 1.0);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let tiles = vec3i(floor(surface.position / camera.tile + 0.37));
    let albedo = surface.color.rgb * (1.0 - surface.color.a * f32((tiles.x + tiles.z) & 1));
    let to_eye = camera.eye - surface.position;
    let sun = vec3(1.0, 0.93, 0.82) * max(dot(normal, camera.sun), 0.0) * sunlight(surface.position, normal);
    let ambient = mix(vec3(0.12, 0.11, 0.10), vec3(0.34, 0.38, 0.46), 0.5 + 0.5 * normal.y);
    let gloss = 0.2 * pow(max(dot(normal, normalize(camera.sun + normalize(to_eye))), 1e-4), 48.0);
    let haze = smoothstep(0.2, 1.0, length(to_eye) / camera.haze_distance);
    return vec4(mix(albedo * (ambient + sun) + gloss * sun, camera.sky.rgb, haze), 1.0);
}
