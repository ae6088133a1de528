// Twins of the structs in src/layout, where each field is described.

struct Softness {
    bias_rate: f32,
    compliance: f32,
    static_bias_rate: f32,
    static_compliance: f32,
}

struct Tick {
    gravity: vec3f,
    dt: f32,
    softness: Softness,
    report_room: vec4u,
    substep: f32,
    cell_size: f32,
    slop: f32,
    margin: f32,
    fat_margin: f32,
    push_speed: f32,
    bounce_speed: f32,
    max_speed: f32,
    max_spin: f32,
    reexamine: u32,
    number: u32,
    phase: u32,
    epoch: u32,
    pair_capacity: u32,
    pair_limit: u32,
    manifold_capacity: u32,
    leaf_count: u32,
    leaf_capacity: u32,
    tree_height: u32,
    first_sorted: u32,
    first_refitted: u32,
    grain: f32,
    touch: f32,
    sleep_speed: f32,
    may_sleep: u32,
    wake_all: u32,
    announced: u32,
    strongest_hits: u32,
    body_slots: u32,
    part_capacity: u32,
    facet_capacity: u32,
    has_sensors: u32,
}

struct Launch {
    index: u32,
    mode: u32,
}
