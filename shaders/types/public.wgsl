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

// 96 bytes. A shape in the draw lists. It is all zero if the shape is not drawn.
struct TalusInstance {
    // Of the origin of its geometry.
    position: vec3f,
    // Those of its body.
    flags: u32,
    rotation: vec4f,
    scale: vec3f,
    // The index of its body.
    body: u32,
    // Where it was in the last update, from that update's origin. A new shape was where it is now.
    previous_position: vec3f,
    // This is Talus's own, and need not be zero.
    reserved: u32,
    previous_rotation: vec4f,
    // The low word comes first.
    user_data: vec2u,
    body_user_data: vec2u,
}

// The size of a workgroup in the indirect dispatches over hits and contacts.
const TALUS_GROUP_SIZE: u32 = 64u;
// The index of no shape, body or triangle.
const TALUS_NONE: u32 = 0xffffffffu;

// 16 bytes, as a uniform. All but `number` are zero when a pass runs for an attempt that does not take effect.
struct TalusEvents {
    hits: u32,
    contacts: u32,
    // The low bits of the tick's number.
    number: u32,
    // One in the attempt that takes effect, even if it has no hits or contacts.
    takes_effect: u32,
}

// 64 bytes.
struct TalusHit {
    point: vec3f,
    // At which the shapes closed.
    speed: f32,
    // From the first shape to the second.
    normal: vec3f,
    impulse: f32,
    // The indices of the two shapes, the lower first, and of their bodies.
    shapes: vec2u,
    bodies: vec2u,
    // Of a mesh or a height field, or TALUS_NONE.
    triangle: u32,
}

// 128 bytes. Forces act on the second shape, and are means over the tick.
struct TalusContact {
    // The mean of the points.
    center: vec3f,
    point_count: u32,
    // From the first shape to the second.
    normal: vec3f,
    // Along the normal, at all the points together.
    force: f32,
    friction: vec3f,
    // Of a mesh or a height field, or TALUS_NONE.
    triangle: u32,
    // The indices of the two shapes, the lower first, and of their bodies.
    shapes: vec2u,
    bodies: vec2u,
    // Each point, with its force along the normal in w.
    points: array<vec4f, 4>,
}

// 32 bytes. A ray that you write to a buffer, to have it cast.
struct TalusRay {
    position: vec3f,
    reach: f32,
    // Of any length.
    direction: vec3f,
}

// 32 bytes. What a ray has hit. A miss has the ray's reach, no normal, and TALUS_NONE for the rest.
struct TalusRayHit {
    normal: vec3f,
    distance: f32,
    shape: u32,
    body: u32,
    triangle: u32,
}

fn talus_rotate(rotation: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * t + cross(rotation.xyz, t);
}

// Where a point of a body is. A body that is not present collapses to a point, and so draws nothing.
fn talus_place(transform: TalusTransform, point: vec3f) -> vec3f {
    return transform.position + talus_rotate(transform.rotation, point) * f32(transform.flags & TALUS_PRESENT);
}

// Where a point of an instance's mesh is.
fn talus_instance_point(instance: TalusInstance, point: vec3f) -> vec3f {
    return instance.position + talus_rotate(instance.rotation, instance.scale * point);
}

// Where that point was in the last update, from that update's origin.
fn talus_previous_point(instance: TalusInstance, point: vec3f) -> vec3f {
    return instance.previous_position + talus_rotate(instance.previous_rotation, instance.scale * point);
}

// The unit normal, in world axes, that a normal of an instance's mesh has.
fn talus_instance_normal(instance: TalusInstance, normal: vec3f) -> vec3f {
    return talus_rotate(instance.rotation, normalize(normal / instance.scale));
}
