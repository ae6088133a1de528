// A vertex of a geometry's mesh, in the instance of one shape, and the colour of that shape's body.

#import render/camera

// Each body's packed colour, from `render/tints`. It has a single element unless the tint is by island or by solver
// colour.
#buffer read tints: array<u32>

// The alpha of each is how much darker every other tile of the chequered pattern is: see `render/light`.
const STATIC_COLOR = vec4(0.46, 0.45, 0.43, 0.08);
const KINEMATIC_COLOR = vec4(0.20, 0.22, 0.26, 0.0);
const AWAKE_COLOR = vec3(0.85, 0.35, 0.08);
const ASLEEP_COLOR = vec3(0.16, 0.24, 0.42);

struct ShapeVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The rest is `ShapeInstance` of src/render/shapes.rs.
    @location(2) center: vec3f,
    @location(3) body: u32,
    @location(4) rotation: vec4f,
    @location(5) scale: vec3f,
    @location(6) half_size: vec3f,
    @location(7) is_sensor: u32,
}

fn vertex_position(vertex: ShapeVertex) -> vec3f {
    let in_body = vertex.center + rotate(vertex.rotation, vertex.position * vertex.scale);
    return talus_place(transforms[vertex.body], in_body);
}

// Only dynamic bodies take the view's tint.
fn body_color(body: u32) -> vec4f {
    let flags = transforms[body].flags;
    if !has(flags, TALUS_DYNAMIC) {
        return select(STATIC_COLOR, KINEMATIC_COLOR, has(flags, TALUS_KINEMATIC));
    }
    if tint_needs_constraint_graph(camera.tint) {
        return vec4(unpack4x8unorm(tints[body]).rgb, 0.0);
    }
    let by_sleep = select(AWAKE_COLOR, ASLEEP_COLOR, has(flags, TALUS_ASLEEP));
    return vec4(select(palette_color(body), by_sleep, camera.tint == TINT_SLEEP), 0.0);
}
