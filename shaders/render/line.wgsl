// Lines of a plain colour. Two vertices in a row make one.

#import render/camera

struct End {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

// A little nearer in depth than it is, so as to show on a solid.
fn end_at(position: vec3f, color: vec3f, is_seen: bool) -> End {
    let clip = camera.to_screen * vec4(position, 1.0);
    let nearer = camera.to_screen * vec4(mix(position, camera.eye, 0.002), 1.0);
    return End(select(NOWHERE, vec4(clip.xy, nearer.z * clip.w / nearer.w, clip.w), is_seen), color);
}

// A length that looks the same at any distance.
fn mark_size(position: vec3f) -> f32 {
    return 0.005 * distance(position, camera.eye);
}

// Of a cross of six vertices.
fn cross_at(position: vec3f, rotation: vec4f, vertex: u32) -> vec3f {
    return position + rotate(rotation, vec3f(vec3(0u, 1u, 2u) == vec3(vertex / 2u))) * (mark_size(position) * (2.0 * f32(vertex % 2u) - 1.0));
}

@fragment
fn shade(end: End) -> @location(0) vec4f {
    return vec4(end.color, 1.0);
}
