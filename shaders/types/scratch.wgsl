// Twins of the structs in src/schema, where each field is described.

struct StartState {
    linear: vec3f,
    acceleration: f32,
    angular: vec3f,
    rotation: vec4f,
}

struct FreeVelocity {
    linear: vec3f,
    max_speed: f32,
    angular: vec3f,
    max_spin: f32,
    acceleration: vec3f,
    linear_kept: f32,
    angular_acceleration: vec3f,
    angular_kept: f32,
}

struct DeltaRotation {
    change: vec4f,
}

// These two are never stored.
struct Displacement {
    shift: vec3f,
    turn: vec3f,
    change: vec4f,
}

struct Twist {
    linear: vec3f,
    angular: vec3f,
}

struct Claims {
    used: atomic<u32>,
    load: atomic<u32>,
    parent: atomic<u32>,
    votes: atomic<u32>,
    alarm: atomic<u32>,
    first_impact: atomic<u32>,
    stop: atomic<u32>,
    stuck_normal: atomic<u32>,
    landing: atomic<u32>,
    bids: array<atomic<u32>, 3>,
}

struct ColorCandidate {
    bodies: vec2u,
    manifold: u32,
    state: u32,
}

struct VelocitySum {
    low: array<atomic<u32>, 6>,
    high: array<atomic<u32>, 6>,
    pseudo: array<atomic<u32>, 3>,
    pseudo_flags: atomic<u32>,
    speed_limit: atomic<u32>,
    is_squeezed: atomic<u32>,
}

struct WideQuery {
    shape: u32,
    first_leaf: u32,
}
