// Where a joint stands, and its coordinates there.
//
// In a joint's frame z is the axis: of a hinge, a slide, a twist, or a wheel's suspension and steering.
// A wheel spins about x.
#import common/math
#import types/joint
#import types/scratch

// A linear and an angular part for body a, then the same for b: of velocities, impulses, or a Jacobian.
alias Sides = mat4x3f;

const TAU: f32 = 6.28318530718;

struct Stance {
    kind: u32,
    lever_a: vec3f,
    lever_b: vec3f,
    gap: vec3f,
    frame_a: vec4f,
    frame_b: vec4f,
    axes_a: mat3x3f,
    axes_b: mat3x3f,
    // Of b past a, since the tick began.
    turn: vec3f,
    rope_a: vec3f,
    rope_b: vec3f,
}

struct Coordinate {
    value: f32,
    jacobian: Sides,
}

fn stance_of(kind: u32, row: JointRow, frames: JointFrames, a: Displacement, b: Displacement) -> Stance {
    let lever_a = rotate(a.change + IDENTITY, row.lever_a);
    let lever_b = rotate(b.change + IDENTITY, row.lever_b);
    let moved_a = a.shift + (lever_a - row.lever_a);
    let moved_b = b.shift + (lever_b - row.lever_b);
    let frame_a = compose(a.change + IDENTITY, frames.frame_a);
    let frame_b = compose(b.change + IDENTITY, frames.frame_b);
    return Stance(
        kind, lever_a, lever_b, row.gap + moved_b - moved_a, frame_a, frame_b,
        rotation_matrix(frame_a), rotation_matrix(frame_b), b.turn - a.turn, frames.rope_a + moved_a, frames.rope_b + moved_b,
    );
}

fn couple_about(axis: vec3f) -> Sides {
    return Sides(vec3(0.0), -axis, vec3(0.0), axis);
}

fn forces_at(s: Stance, on_a: vec3f, on_b: vec3f) -> Sides {
    return Sides(on_a, cross(s.lever_a, on_a), on_b, cross(s.lever_b, on_b));
}

// Of the angles that differ from `angle` by whole turns, the nearest to `near`.
fn unwrapped(angle: f32, near: f32) -> f32 {
    return angle + TAU * round((near - angle) / TAU);
}

fn translation(s: Stance) -> Coordinate {
    let axis = s.axes_a[2];
    return Coordinate(dot(s.gap, axis), forces_at(s, -axis, axis) - Sides(vec3(0.0), cross(s.gap, axis), vec3(0.0), vec3(0.0)));
}

// The angle about the axis, apart from any swing. It counts whole turns from `start`.
fn twist(s: Stance, start: f32) -> Coordinate {
    let q = compose(conjugate(s.frame_a), s.frame_b);
    // A hinge's lock allows no swing, so it has no use for the axis between the two, which vanishes when it is upside down.
    let between = (s.axes_a[2] + s.axes_b[2]) / max(1.0 + dot(s.axes_a[2], s.axes_b[2]), 0.1);
    let axis = select(between, s.axes_a[2], s.kind == JOINT_REVOLUTE);
    let turned = select(0.0, start + dot(s.turn, axis), s.kind == JOINT_REVOLUTE);
    return Coordinate(unwrapped(2.0 * arctangent(q.z, q.w), turned), couple_about(axis));
}

fn swing(s: Stance) -> Coordinate {
    let across = cross(s.axes_a[2], s.axes_b[2]);
    return Coordinate(arctangent(length(across), dot(s.axes_a[2], s.axes_b[2])), couple_about(direction_or(across, s.axes_a[0])));
}

// One component of the turn from the target to where b is.
fn deviation(s: Stance, wanted: vec4f, axis: u32) -> Coordinate {
    let goal = compose(s.frame_a, wanted);
    let unit = rotate(goal, vec3f(vec3(0u, 1u, 2u) == vec3(axis)));
    return Coordinate(dot(turn_of(compose(s.frame_b, conjugate(goal))), unit), couple_about(unit));
}

fn wheel_angle(s: Stance, start: f32, is_steering: bool) -> Coordinate {
    let axle = s.axes_b[0] * s.axes_a;
    let up = s.axes_a[2] * s.axes_b;
    let sides = select(up.yz, axle.yx, is_steering);
    let axis = select(s.axes_b[0], s.axes_a[2], is_steering);
    return Coordinate(unwrapped(arctangent(sides.x, sides.y), start + dot(s.turn, axis)), couple_about(axis));
}

// A rope of no length has no direction, and holds nothing.
fn rope_length(s: Stance, ratio: f32) -> Coordinate {
    let is_pulley = s.kind == JOINT_PULLEY;
    let along_a = direction_or(select(-s.gap, s.rope_a, is_pulley), vec3(0.0));
    let along_b = select(-along_a, ratio * direction_or(s.rope_b, vec3(0.0)), is_pulley);
    return Coordinate(select(length(s.gap), length(s.rope_a) + ratio * length(s.rope_b), is_pulley), forces_at(s, along_a, along_b));
}

// | kind      | 0           | 1           | 2 to 4           |
// | spherical | twist       | swing       | from its target  |
// | revolute  | angle       |             |                  |
// | prismatic | translation |             |                  |
// | wheel     | spin        | translation | steering         |
// | ropes     | length      |             |                  |
fn coordinate_of(joint: Joint, frames: JointFrames, s: Stance, freedom: u32) -> Coordinate {
    if s.kind >= JOINT_DISTANCE {
        return rope_length(s, joint.ratio);
    }
    if s.kind == JOINT_PRISMATIC || (s.kind == JOINT_WHEEL && freedom == 1u) {
        return translation(s);
    }
    if s.kind == JOINT_WHEEL {
        return wheel_angle(s, select(frames.coordinates.x, 0.0, freedom == 2u), freedom == 2u);
    }
    if freedom == 0u {
        return twist(s, frames.coordinates.x);
    }
    if freedom == 1u {
        return swing(s);
    }
    return deviation(s, frames.targets, freedom - 2u);
}

// What a freedom's drive is after. The three that turn a spherical joint are after no deviation.
fn target_of(kind: u32, frames: JointFrames, freedom: u32) -> f32 {
    return select(frames.targets[min(freedom, 3u)], 0.0, kind == JOINT_SPHERICAL);
}
