// Twins of the structs in src/schema, where each field is described.

struct Trail {
    cell: vec3i,
    next_serial: u32,
    offset: vec3f,
    rotation: vec4f,
}

struct Viewpoint {
    cell: vec3i,
    cell_size: f32,
    offset: vec3f,
}

struct Blend {
    origin: Viewpoint,
    alpha: f32,
    next_serial: u32,
    epoch: u32,
    slots: u32,
    known_slots: u32,
    known_trails: u32,
    first_word: u32,
    stride: u32,
    is_matrix: u32,
    world: u32,
    worlds: u32,
    handovers: u32,
}

struct Camera {
    to_screen: mat4x4f,
    to_sun: mat4x4f,
    origin: Viewpoint,
    sun: vec3f,
    tile: f32,
    eye: vec3f,
    haze_distance: f32,
    sky: vec4f,
    shadow_texel: f32,
    layers: u32,
    tint: u32,
    cuts_walls: u32,
    force_scale: f32,
    dt: f32,
    substep: f32,
    slop: f32,
    lag: f32,
    tick: u32,
    world: u32,
    worlds: u32,
}
