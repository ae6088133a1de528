// Twins of the structs in src/schema, where each field is described.

struct Pair {
    a: u32,
    b: u32,
    link: u32,
    slack: f32,
}

struct Approach {
    normal: vec3f,
    time: f32,
}

struct Manifold {
    body_a: u32,
    body_b: u32,
    color: u32,
    rank: u32,
    normal: vec3f,
    height: f32,
    xs: vec4f,
    ys: vec4f,
    zs: vec4f,
    normal_impulses: vec4f,
    friction_impulse: vec3f,
    twist_impulse: f32,
    rolling_impulse: vec3f,
    flags: u32,
    radius: f32,
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    surface_velocity: vec3f,
    hit_speed: f32,
    time: f32,
    next: u32,
    triangle: u32,
    born: u32,
}

struct Row {
    normal: vec3f,
    friction: f32,
    arm_a: vec3f,
    tag: u32,
    arm_b: vec3f,
    body_b: u32,
    us: vec4f,
    vs: vec4f,
    separations: vec4f,
}

struct Impulses {
    normal: vec4f,
    friction: vec2f,
    twist: f32,
    total: f32,
}

struct Extras {
    rolling: vec2f,
    friction_total: vec2f,
    surface_velocity: vec2f,
    rolling_lever: f32,
    restitution: f32,
}

// The separation of a lane that holds no point: never reached, and safe to divide by a substep.
const NO_POINT: f32 = 1e12;

// In margins: the overlap from which a contact can become embedded, that at which it is left to its spring again, and
// that to which it is pushed out. An ordinary pile would boil if its bodies were pushed out of shallow overlaps.
const EMBEDDED_DEPTH: f32 = 0.5;
const RELEASE_DEPTH: f32 = 0.2;
const PUSH_OUT_DEPTH: f32 = 0.1;

fn body_a_of(row: Row) -> u32 {
    return row.tag & ROW_SLOT;
}

fn manifold_of(link: u32) -> u32 {
    return link & NO_MANIFOLD;
}

// Which of the four lanes of a manifold hold a point.
fn used_points(flags: u32) -> vec4<bool> {
    return vec4(0u, 1u, 2u, 3u) < vec4(flags & MANIFOLD_POINTS);
}

// The slack of a pair that an edit has disturbed.
const STALE: f32 = -1e18;
