// Twins of the structs in src/layout, where each field is described.

struct Integration {
    acceleration: vec3f,
    angular_acceleration: vec3f,
    start_linear: vec3f,
    start_angular: vec3f,
    start_rotation: vec4f,
}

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
    rounds: array<atomic<u32>, COLOR_ROUNDS>,
}

struct Claimant {
    manifold: u32,
    seed: u32,
    wish: u32,
}

struct VelocitySum {
    low: array<atomic<u32>, 6>,
    high: array<atomic<u32>, 6>,
}

struct WideQuery {
    shape: u32,
    first_leaf: u32,
}
