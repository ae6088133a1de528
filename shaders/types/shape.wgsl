// Twins of the structs in src/schema, where each field is described.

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
    heart: vec3f,
    one_way: u32,
    scale: vec3f,
}

struct ShapeWrite {
    shape: Shape,
    slot: u32,
    flags: u32,
}

struct PoolRecord {
    vector: vec3f,
    data: u32,
}

struct GeometryWrite {
    records: array<PoolRecord, RECORDS_PER_WRITE>,
    first: u32,
    count: u32,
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
    contents: u32,
}

// Whether a one-way shape ignores a contact that has this normal, out of it and in its body's frame. It
// holds what lies within 60 degrees of its direction.
fn is_wrong_way(shape: Shape, normal: vec3f) -> bool {
    return shape.one_way != 0u && dot(unpack4x8snorm(shape.one_way).xyz, normal) < 0.5;
}
