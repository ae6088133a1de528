// What Talus offers to your shaders. These layouts never change. Positions count from the origin that you ask for.

// A slot holds a body that is enabled. Otherwise all of its element is zero.
const TALUS_PRESENT: u32 = 1u;
const TALUS_ASLEEP: u32 = 2u;
const TALUS_DYNAMIC: u32 = 4u;
const TALUS_KINEMATIC: u32 = 8u;

// 32 bytes.
struct TalusTransform {
    position: vec3f,
    flags: u32,
    rotation: vec4f,
}

// 16 bytes, as a uniform.
struct TalusTick {
    // Zero in a recording of the tick that does not count, so a pass that keeps below this runs exactly once.
    body_slots: u32,
    // The low bits of the tick's number.
    number: u32,
    seconds: f32,
    // How many there are in the batch, and zero likewise.
    worlds: u32,
}

// 80 bytes. Vectors are in world axes.
struct TalusBody {
    position: vec3f,
    flags: u32,
    rotation: vec4f,
    // Of the centre of mass.
    velocity: vec3f,
    // Zero unless it is dynamic.
    inverse_mass: f32,
    angular_velocity: vec3f,
    // From `position` to the centre of mass.
    center: vec3f,
}

// 32 bytes. It acts at the centre of mass, for one tick.
struct TalusForce {
    force: vec3f,
    torque: vec3f,
}

// 48 bytes.
struct TalusParticle {
    // From the origin of its set.
    position: vec3f,
    mass: f32,
    velocity: vec3f,
    // The seconds that it has left.
    life: f32,
    id: u32,
    reserved: u32,
    user_data: vec2u,
}

// 16 bytes. Both counts are zero when a pass runs for an attempt at the tick that does not take effect.
struct TalusParticleTick {
    particles: u32,
    births: u32,
    // The low bits of the tick's number.
    number: u32,
    seconds: f32,
}

// 16 bytes. It starts as zero.
struct TalusParticleChange {
    // It acts for one tick.
    force: vec3f,
    // Write a 1 to remove the particle at the end of the tick.
    is_removed: u32,
}

// 48 bytes. It starts as zero.
struct TalusBirth {
    // From the origin of the set.
    position: vec3f,
    // Write a 1 to make the particle.
    is_born: u32,
    velocity: vec3f,
    // In seconds. Zero stands for the lifetime of the template.
    life: f32,
    user_data: vec2u,
}

fn talus_rotate(rotation: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * t + cross(rotation.xyz, t);
}

// Where a point of a body is. A body that is not present collapses to a point, and so draws nothing.
fn talus_place(transform: TalusTransform, point: vec3f) -> vec3f {
    return transform.position + talus_rotate(transform.rotation, point) * f32(transform.flags & TALUS_PRESENT);
}
