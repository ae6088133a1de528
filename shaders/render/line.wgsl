// Unlit lines, for the debug layers. Each two vertices in a row make one line.

#import render/camera

// A line's depth is that of a point this share of the way to the eye, so that it shows on the surface of a solid.
const DEPTH_BIAS = 0.002;
// The size of a mark, such as the cross at a contact point, as a share of its distance from the eye.
const MARK_SCALE = 0.005;

struct LineVertex {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

fn line_vertex(position: vec3f, color: vec3f, is_shown: bool) -> LineVertex {
    let clip = camera.to_screen * vec4(position, 1.0);
    let nearer = camera.to_screen * vec4(mix(position, camera.eye, DEPTH_BIAS), 1.0);
    let biased = vec4(clip.xy, nearer.z * clip.w / nearer.w, clip.w);
    return LineVertex(select(HIDDEN, biased, is_shown), color);
}

// A length that looks the same at any distance.
fn mark_size(position: vec3f) -> f32 {
    return MARK_SCALE * distance(position, camera.eye);
}

// The unit vector along axis 0, 1 or 2.
fn unit_axis(axis: u32) -> vec3f {
    return vec3f(vec3(0u, 1u, 2u) == vec3(axis));
}

// One of the six ends of a cross, whose three lines lie along the axes of `rotation`.
fn cross_point(center: vec3f, rotation: vec4f, vertex: u32) -> vec3f {
    let side = 2.0 * f32(vertex % 2u) - 1.0;
    return center + rotate(rotation, unit_axis(vertex / 2u)) * (mark_size(center) * side);
}

@fragment
fn main_fragment(vertex: LineVertex) -> @location(0) vec4f {
    return vec4(vertex.color, 1.0);
}
