// The shader of `window.rs`. It follows `talus_physics::WGSL`.

// Positions count from the camera.
@group(0) @binding(0) var<uniform> to_clip: mat4x4f;
@group(0) @binding(1) var<storage> instances: array<TalusInstance>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) color: vec3f,
}

@vertex
fn corner(@location(0) point: vec3f, @location(1) normal: vec3f, @location(2) entry: u32) -> Corner {
    let instance = instances[entry];
    // The shape's user data is its colour.
    let color = unpack4x8unorm(instance.user_data.x).bgr;
    let clip = to_clip * vec4(talus_instance_point(instance, point), 1.0);
    return Corner(clip, talus_instance_normal(instance, normal), color * color);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let light = 0.55 + 0.45 * dot(normalize(corner.normal), vec3(-0.4, 0.8, 0.45));
    return vec4(corner.color * light, 1.0);
}
