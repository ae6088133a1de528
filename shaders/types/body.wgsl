// Twins of the structs in src/schema, where each field is described.

struct Body {
    cell: vec3i,
    flags: u32,
    offset: vec3f,
    island: u32,
    rotation: vec4f,
    arm: vec3f,
    rest: f32,
}

struct Motion {
    linear: vec3f,
    angular: vec3f,
    shift: vec3f,
    pseudo_velocity: u32,
    turn: vec3f,
    speed_limit: f32,
}

struct Dynamics {
    center: vec3f,
    inverse_mass: f32,
    principal_axes: vec4f,
    inverse_moments: vec3f,
    locks: u32,
    force: vec3f,
    gravity_scale: f32,
    torque: vec3f,
    gyroscopic: u32,
    linear_damping: f32,
    angular_damping: f32,
    max_speed: f32,
    max_spin: f32,
    reach: f32,
    sleep_speed: f32,
    spins_fast: u32,
}

struct Trend {
    linear: vec3f,
    largest_change: f32,
    angular: vec3f,
    changed_at: f32,
}

struct Load {
    force: vec3f,
    torque: vec3f,
}

struct Inertia {
    diagonal: vec3f,
    inverse_mass: f32,
    mixed: vec3f,
    locks: u32,
}

struct Edit {
    vector: vec4f,
    cell: vec3i,
    body: u32,
    offset: vec3f,
    kind: u32,
}

fn edit_kind(edit: Edit) -> u32 {
    return extractBits(edit.kind, 0u, EDIT_KIND_BITS);
}

struct BodyReport {
    body: u32,
    flags: u32,
    cell: array<i32, 3>,
    offset: array<f32, 3>,
    rotation: array<f32, 4>,
    linear: array<f32, 3>,
    angular: array<f32, 3>,
}
