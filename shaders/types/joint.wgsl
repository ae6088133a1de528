// Twins of the structs in src/schema, where each field is described.

struct Joint {
    body_a: u32,
    body_b: u32,
    kind: u32,
    lane: u32,
    frequency: f32,
    damping_ratio: f32,
    max_force: f32,
    ratio: f32,
    break_force: f32,
    break_torque: f32,
    partners: vec2u,
    cell_a: vec3i,
    joint_axes: u32,
    offset_a: vec3f,
    is_reported: u32,
    cell_b: vec3i,
    offset_b: vec3f,
}

struct JointAxis {
    lower: f32,
    upper: f32,
    flags: u32,
    max_force: f32,
    frequency: f32,
    damping_ratio: f32,
    rest: f32,
    gains: vec3f,
}

struct Anchor {
    point: vec3f,
    cell: vec3i,
    rotation: vec4f,
}

struct JointState {
    linear: vec3f,
    flags: u32,
    angular: vec3f,
    body_a: u32,
    coordinates: vec3f,
    body_b: u32,
    targets: vec4f,
    applied: mat2x3f,
    force: vec3f,
    torque: vec3f,
    holds: array<vec4f, JOINT_AXES>,
    integrals: array<f32, JOINT_AXES>,
    is_listed: u32,
    start: f32,
}

struct Pull {
    linear: vec3f,
    is_recovering: u32,
    moment_a: vec3f,
    max_speed_a: f32,
    moment_b: vec3f,
    max_speed_b: f32,
}

struct JointRow {
    lever_a: vec3f,
    body_a: u32,
    lever_b: vec3f,
    body_b: u32,
    gap: vec3f,
    tag: u32,
}

struct JointFrames {
    frame_a: vec4f,
    frame_b: vec4f,
    coordinates: vec3f,
    targets: vec4f,
    rope_a: vec3f,
    max_spin_a: f32,
    rope_b: vec3f,
    max_spin_b: f32,
}

struct JointWrite {
    joint: Joint,
    joint_axes: array<JointAxis, 3>,
    anchors: array<Anchor, 2>,
    targets: vec4f,
    slot: u32,
    flags: u32,
}

struct TargetWrite {
    targets: vec4f,
    slot: u32,
}

struct JointReport {
    force: vec3f,
    joint: u32,
    torque: vec3f,
    flags: u32,
    coordinates: vec3f,
}

struct AssemblyPart {
    rotation: vec4f,
    cell: vec3i,
    leader: u32,
    offset: vec3f,
    stops: u32,
    bodies: vec2u,
    joint: u32,
}

struct Attachment {
    point: vec3f,
    body: u32,
    carrier: u32,
}
