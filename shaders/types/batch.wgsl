// Twins of the structs in src/schema, where each field is described.

struct Channel {
    kind: u32,
    slot: u32,
    first: u32,
    stride: u32,
    origin: vec3f,
    reach: f32,
    direction: vec3f,
}

struct Start {
    cell: vec3i,
    offset: vec3f,
    rotation: vec4f,
    linear: vec3f,
    angular: vec3f,
}
