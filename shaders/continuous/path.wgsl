// What `continuous/sweep` and `continuous/clamp` share: the path along which the solver has taken a body in this tick,
// and the word in which the first tells the second of an impact. A `time` is a fraction of the tick.
//
// The two kernels run in a round for each `ObstacleKind`, which `launch.index` names.
#import common/counters
#import common/packed_normal
#import common/position
#import common/state
#import types/scratch
#import types/shape

#column read swept_shapes: u32
#column read shapes: Shape
#column read start_states: StartState
#column read_write bodies: Body
#column read_write motions: Motion
#buffer read_write claims: array<Claims>

// A body's path, taken as a steady translation of its centre of mass and a steady rotation about that.
struct Path {
    // The centre of mass as the tick began, from the origin of the reference body.
    center_of_mass: vec3f,
    // The centre of mass in the body's own frame.
    local_center: vec3f,
    start_rotation: vec4f,
    translation: vec3f,
    delta_rotation: vec3f,
}

// At this stage a body has its new rotation already, but still the position that it began the tick with.
fn path_of(slot: u32, reference: Body) -> Path {
    let body = bodies_at(slot);
    var start_rotation = body.rotation;
    var delta_rotation = motions_delta_angle(slot);
    if is_awake(body.flags) {
        start_rotation = start_states_at(slot).rotation;
    }
    if has(body.flags, BODY_DYNAMIC) {
        delta_rotation = turn_of(compose(body.rotation, conjugate(start_rotation)));
    }
    let center_of_mass = between(reference, body) + body.arm;
    let local_center = rotate(conjugate(start_rotation), body.arm);
    return Path(center_of_mass, local_center, start_rotation, motions_delta_position(slot), delta_rotation);
}

fn rotation_at(path: Path, time: f32) -> vec4f {
    return compose(rotation_by(time * path.delta_rotation), path.start_rotation);
}

// Returns where a point of the body's frame is at `time`.
fn point_at(path: Path, point: vec3f, time: f32) -> vec3f {
    return path.center_of_mass + time * path.translation + rotate(rotation_at(path, time), point - path.local_center);
}

// The inverse of `point_at`.
fn to_body_frame(path: Path, point: vec3f, time: f32) -> vec3f {
    let from_center = point - path.center_of_mass - time * path.translation;
    return path.local_center + rotate(conjugate(rotation_at(path, time)), from_center);
}

// An impact is packed into one word, so that an atomic maximum picks a body's first. The word is the time in fixed
// point, with the obstacle's body slot in place of its low bits unless the obstacle is static. All of it is inverted.
const NO_IMPACT: u32 = 0u;
const OBSTACLE_BITS: u32 = 26u;
// A whole tick in fixed point, which is 2^32.
const TIME_SCALE: f32 = 4294967296.0;
// The shortest time that the bits above the obstacle can tell from zero.
const TIME_RESOLUTION: f32 = 1.0 / f32(1u << (32u - OBSTACLE_BITS));
// A later time could pack to NO_IMPACT.
const MAX_IMPACT_TIME: f32 = 0.98;

struct Impact {
    time: f32,
    // The obstacle's body slot, or zero in the static round.
    obstacle: u32,
}

fn pack_impact(time: f32, obstacle: u32) -> u32 {
    let fixed_time = u32(clamp(time, 0.0, MAX_IMPACT_TIME) * TIME_SCALE);
    return ~select(insertBits(fixed_time, obstacle, 0u, OBSTACLE_BITS), fixed_time, launch.index == OBSTACLE_STATIC);
}

fn unpack_impact(packed: u32) -> Impact {
    let word = ~packed;
    let obstacle = select(extractBits(word, 0u, OBSTACLE_BITS), 0u, launch.index == OBSTACLE_STATIC);
    return Impact(f32(word - obstacle) / TIME_SCALE, obstacle);
}
