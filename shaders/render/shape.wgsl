// A vertex of a geometry, in an instance of it.

#import render/camera

// By body: see `render/tints`.
var<storage> tints: array<u32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // These are the shape's.
    @location(2) center: vec3f,
    @location(3) body: u32,
    @location(4) rotation: vec4f,
    @location(5) scale: vec3f,
    @location(6) half_size: vec3f,
    @location(7) is_sensor: u32,
}

fn position_of(vertex: Vertex) -> vec3f {
    return talus_place(transforms[vertex.body], vertex.center + rotate(vertex.rotation, vertex.position * vertex.scale));
}

// The alpha is how strongly it is tiled.
fn color_of(body: u32) -> vec4f {
    let flags = transforms[body].flags;
    if !has(flags, TALUS_DYNAMIC) {
        return select(vec4(0.46, 0.45, 0.43, 0.08), vec4(0.20, 0.22, 0.26, 0.0), has(flags, TALUS_KINEMATIC));
    }
    // With any other tint, `tints` is only a stub.
    if camera.tint >= TINT_ISLAND {
        return vec4(unpack4x8unorm(tints[body]).rgb, 0.0);
    }
    let by_sleep = select(vec3(0.85, 0.35, 0.08), vec3(0.16, 0.24, 0.42), has(flags, TALUS_ASLEEP));
    return vec4(select(paint_of(body), by_sleep, camera.tint == TINT_SLEEP), 0.0);
}
