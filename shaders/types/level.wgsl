// Twins of the structs in src/schema, where each field is described.

struct Part {
    pair: u32,
    first_leaf: u32,
    next: u32,
    first_triangle_contact: u32,
    last_triangle_contact: u32,
}

struct ContactPatch {
    normal: vec3f,
    time: f32,
    xs: vec4f,
    ys: vec4f,
    zs: vec4f,
    gaps: vec4f,
    material: vec3f,
    count: u32,
}

struct TriangleContact {
    imprint: ContactPatch,
    pair: u32,
    triangle: u32,
    next: u32,
    seed: u32,
    likeness: f32,
}
