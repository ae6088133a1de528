// Twins of the structs in src/schema, where each field is described.

struct Touch {
    a: u32,
    b: u32,
    news: u32,
}

struct Hit {
    cell: vec3i,
    a: u32,
    offset: vec3f,
    b: u32,
    normal: vec3f,
    speed: f32,
    impulse: f32,
    triangle: u32,
}

struct Selection {
    weakest: vec3u,
    wanted: u32,
    tally: array<atomic<u32>, 256>,
}

struct ContactReport {
    cell: vec3i,
    a: u32,
    offset: vec3f,
    b: u32,
    normal: vec3f,
    points: u32,
    friction: vec3f,
    triangle: u32,
    xs: vec4f,
    ys: vec4f,
    zs: vec4f,
    forces: vec4f,
}

struct Field {
    cell: vec3i,
    kind: u32,
    offset: vec3f,
    flags: u32,
    rotation: vec4f,
    extent: vec3f,
    radius: f32,
    velocity: vec3f,
    strength: f32,
}

struct Ray {
    cell: vec3i,
    mask: u32,
    offset: vec3f,
    excluded: u32,
    direction: vec3f,
    reach: f32,
    world: u32,
}

struct RayResult {
    normal: vec3f,
    distance: f32,
    shape: u32,
    body: u32,
    triangle: u32,
}
