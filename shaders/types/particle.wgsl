// Twins of the structs in src/schema, where each field is described.

struct Particle {
    position: vec3f,
    mass: f32,
    velocity: vec3f,
    life: f32,
    id: u32,
    is_settled: u32,
    user_data: vec2u,
}

struct SetParams {
    cell: vec3i,
    flags: u32,
    wind: vec3f,
    spacing: f32,
    gravity: vec3f,
    lattice: f32,
    step: f32,
    elapsed: f32,
    time_left: f32,
    range: f32,
    friction: f32,
    restitution: f32,
    viscosity: f32,
    attraction: f32,
    lightest: f32,
    exposure: f32,
    volume: f32,
    bound: u32,
    category: u32,
    mask: u32,
    fields: u32,
    sensors: u32,
    given: u32,
    spawned: u32,
    edits: u32,
    world: u32,
}

struct Place {
    position: vec3f,
    pressure: f32,
}

struct ParticleVelocity {
    velocity: vec3f,
    mass: f32,
}

struct Neighbors {
    slots: vec4u,
}

struct ContactPlane {
    normal: u32,
    offset: f32,
    body: u32,
    friction: f32,
}

struct EmitterBatch {
    template_particle: Particle,
    axis: vec3f,
    radius: f32,
    spread: f32,
    count: u32,
    emitted: u32,
}

struct ParticleEdit {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    flags: u32,
}

struct FabricVertex {
    rest: vec3f,
    area: f32,
    first_link: u32,
    first_corner: u32,
    end: u32,
    pin: u32,
    tether_pin: u32,
    tether: f32,
}

struct Strand {
    other: u32,
    third: u32,
    length: f32,
    compliance: f32,
    response: f32,
}

struct Pin {
    point: vec3f,
    body: u32,
    velocity: vec3f,
    holds: u32,
}

struct CouplingImpulse {
    linear: vec3f,
    load: atomic<u32>,
    angular: vec3f,
}
