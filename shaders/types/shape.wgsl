// Twins of the structs in src/layout, where each field is described.

struct Shape {
    position: vec3f,
    body: u32,
    rotation: vec4f,
    extent: vec3f,
    radius: f32,
    kind: u32,
    hull: u32,
    hull_size: u32,
    inner_radius: f32,
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    flags: u32,
    surface_velocity: vec3f,
    hit_speed: f32,
    category: u32,
    mask: u32,
    group: u32,
    ignored: u32,
}

struct ShapeWrite {
    shape: Shape,
    slot: u32,
    flags: u32,
}

struct HullRecord {
    vector: vec3f,
    data: u32,
}

struct HullWrite {
    record: HullRecord,
    slot: u32,
}

struct Proxy {
    lower: vec3f,
    body: u32,
    upper: vec3f,
    flags: u32,
    old_lower: vec3f,
    leaf: u32,
    old_upper: vec3f,
    kind: u32,
    category: u32,
    mask: u32,
    group: u32,
    ignored: u32,
}

struct Node {
    lower: vec3f,
    shape: u32,
    upper: vec3f,
}
