// The way that a body has gone in this tick, and the word in which it learns where to stop.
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

// Dynamic, kinematic and static obstacles each have a round, `launch.index`, so the floor has the last word.
const KINEMATIC_ROUND: u32 = 1u;
const STATIC_ROUND: u32 = 2u;
// A stop is a time and then, unless it is static, the obstacle's body. It is inverted, so that zero means
// none and the greatest is the first.
const BODY_BITS: u32 = 26u;
// The shortest time that the bits which are left can tell from zero.
const LEAST_TIME: f32 = 1.0 / f32(1u << (32u - BODY_BITS));

struct Course {
    // The centre of mass: as the tick began, from the subject's origin; and in the body's own frame.
    pivot: vec3f,
    center: vec3f,
    rotation: vec4f,
    shift: vec3f,
    turn: vec3f,
}

fn course_of(slot: u32, subject: Body) -> Course {
    let body = bodies_at(slot);
    var rotation = body.rotation;
    var turn = motions_turn(slot);
    if is_awake(body.flags) {
        rotation = start_states_at(slot).rotation;
    }
    if has(body.flags, BODY_DYNAMIC) {
        turn = turn_of(compose(body.rotation, conjugate(rotation)));
    }
    return Course(between(subject, body) + body.arm, rotate(conjugate(rotation), body.arm), rotation, motions_shift(slot), turn);
}

fn rotation_at(c: Course, time: f32) -> vec4f {
    return compose(rotation_by(time * c.turn), c.rotation);
}

// Where a point of the body's frame is, and back.
fn point_at(c: Course, point: vec3f, time: f32) -> vec3f {
    return c.pivot + time * c.shift + rotate(rotation_at(c, time), point - c.center);
}

fn seen_from(c: Course, point: vec3f, time: f32) -> vec3f {
    return c.center + rotate(conjugate(rotation_at(c, time)), point - c.pivot - time * c.shift);
}

fn stop_at(time: f32, obstacle: u32) -> u32 {
    let fine = u32(clamp(time, 0.0, 0.98) * 4294967296.0);
    return ~select(insertBits(fine, obstacle, 0u, BODY_BITS), fine, launch.index == STATIC_ROUND);
}
