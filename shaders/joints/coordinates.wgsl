// A joint's current pose, and the coordinate q and the Jacobian J of each of its axes.
//
// The joint files use these symbols:
//   r_a, r_b      the levers, from each centre of mass to its anchor
//   d             the gap, from anchor a to anchor b
//   x_a, y_a, z_a the axes of the joint's frame on body a, and likewise on body b
//   V             the velocities (v_a, w_a, v_b, w_b), so that dq/dt = J V
//   M^-1          the inverse masses and inertias of both bodies
//
// In a joint's frame z is the main axis: of a hinge, a slide, a twist, or a wheel's suspension and steering. A wheel
// spins about x.
//
//   kind               axis 0        axis 1        axes 2 to 4
//   spherical          twist         swing         the rotation from its target
//   revolute           twist
//   prismatic          translation
//   wheel              spin          translation   steering (axis 2 alone)
//   distance, pulley   length
//
// A general joint has the translations along x_a, y_a and z_a as its axes 0 to 2, and the twists about them as 3 to 5.
#import common/math
#import types/joint
#import types/scratch

// A linear and an angular part for each of the two bodies. It holds velocities, impulses or a Jacobian.
alias PairVector = mat4x3f;
const LINEAR_A = 0;
const ANGULAR_A = 1;
const LINEAR_B = 2;
const ANGULAR_B = 3;

const TAU: f32 = 6.28318530718;
// The twist axis grows without bound as the swing nears half a turn. This floor under its divisor bounds it.
const MIN_TWIST_DIVISOR: f32 = 0.1;
const WHEEL_SUSPENSION_AXIS: u32 = 1u;
const WHEEL_STEERING_AXIS: u32 = 2u;
// The first of the three axes that turn a spherical joint to its target.
const FIRST_TARGET_AXIS: u32 = 2u;
// The first of a general joint's axes that turn, and of the bits of `Joint::locks` that stand for them.
const FIRST_ROTATION: u32 = 3u;

// A joint as its bodies now stand, in world axes.
struct JointPose {
    kind: u32,
    lever_a: vec3f,
    lever_b: vec3f,
    gap: vec3f,
    // The joint's frame on each body, as a quaternion and as a matrix.
    frame_a: vec4f,
    frame_b: vec4f,
    axes_a: mat3x3f,
    axes_b: mat3x3f,
    // The rotation vector by which b has turned past a since the tick began.
    relative_turn: vec3f,
    // The two straight parts of a pulley's rope, each from its fixed point to its anchor.
    rope_a: vec3f,
    rope_b: vec3f,
}

struct Coordinate {
    value: f32,
    jacobian: PairVector,
}

// Brings a joint's row and frames, which are those of the start of the tick, up to date with its bodies' displacements.
fn joint_pose(kind: u32, row: JointRow, frames: JointFrames, a: Displacement, b: Displacement) -> JointPose {
    let rotation_a = a.change + IDENTITY;
    let rotation_b = b.change + IDENTITY;
    let lever_a = rotate(rotation_a, row.lever_a);
    let lever_b = rotate(rotation_b, row.lever_b);
    let anchor_travel_a = a.delta_position + (lever_a - row.lever_a);
    let anchor_travel_b = b.delta_position + (lever_b - row.lever_b);
    let frame_a = compose(rotation_a, frames.frame_a);
    let frame_b = compose(rotation_b, frames.frame_b);
    return JointPose(
        kind,
        lever_a, lever_b,
        row.gap + anchor_travel_b - anchor_travel_a,
        frame_a, frame_b,
        rotation_matrix(frame_a), rotation_matrix(frame_b),
        b.delta_angle - a.delta_angle,
        frames.rope_a + anchor_travel_a, frames.rope_b + anchor_travel_b,
    );
}

// J = (0, -axis, 0, axis)
fn angular_jacobian(axis: vec3f) -> PairVector {
    return PairVector(vec3(0.0), -axis, vec3(0.0), axis);
}

// J = (on_a, r_a x on_a, on_b, r_b x on_b)
fn anchor_jacobian(pose: JointPose, on_a: vec3f, on_b: vec3f) -> PairVector {
    return PairVector(on_a, cross(pose.lever_a, on_a), on_b, cross(pose.lever_b, on_b));
}

// Adds to `angle` the number of whole turns that brings it nearest to `estimate`.
fn unwrap_angle(angle: f32, estimate: f32) -> f32 {
    return angle + TAU * round((estimate - angle) / TAU);
}

// q = d . u, where u is an axis of frame a
// J = (-u, -(r_a + d) x u, u, r_b x u)
fn translation(pose: JointPose, axis: vec3f) -> Coordinate {
    let gap_term = PairVector(vec3(0.0), cross(pose.gap, axis), vec3(0.0), vec3(0.0));
    return Coordinate(dot(pose.gap, axis), anchor_jacobian(pose, -axis, axis) - gap_term);
}

// The twist is the angle about z, apart from swing.
// q = 2 atan2(Q.z, Q.w), where Q is the rotation of frame b within frame a
// J = (0, -u, 0, u), where u = (z_a + z_b) / (1 + z_a . z_b)
//
// A revolute joint counts whole turns, from `start`, its angle as the tick began. It allows no swing, so it takes
// u = z_a, which unlike the sum does not vanish when the hinge is upside down.
fn twist(pose: JointPose, start: f32) -> Coordinate {
    let relative = compose(conjugate(pose.frame_a), pose.frame_b);
    let z_a = pose.axes_a[2];
    let z_b = pose.axes_b[2];
    let bisector = (z_a + z_b) / max(1.0 + dot(z_a, z_b), MIN_TWIST_DIVISOR);
    let is_revolute = pose.kind == JOINT_REVOLUTE;
    let axis = select(bisector, z_a, is_revolute);
    let estimate = select(0.0, start + dot(pose.relative_turn, axis), is_revolute);
    return Coordinate(unwrap_angle(2.0 * arctangent(relative.z, relative.w), estimate), angular_jacobian(axis));
}

// q = the angle between z_a and z_b
// J = (0, -u, 0, u), where u is the unit vector along z_a x z_b
fn swing(pose: JointPose) -> Coordinate {
    let across = cross(pose.axes_a[2], pose.axes_b[2]);
    let angle = arctangent(length(across), dot(pose.axes_a[2], pose.axes_b[2]));
    return Coordinate(angle, angular_jacobian(direction_or(across, pose.axes_a[0])));
}

// q = u . (the rotation vector from the target frame to frame b), where u is one axis of the target frame
// J = (0, -u, 0, u)
fn target_deviation(pose: JointPose, target_rotation: vec4f, component: u32) -> Coordinate {
    let target_frame = compose(pose.frame_a, target_rotation);
    let axis = rotate(target_frame, vec3f(vec3(0u, 1u, 2u) == vec3(component)));
    let deviation = turn_of(compose(pose.frame_b, conjugate(target_frame)));
    return Coordinate(dot(deviation, axis), angular_jacobian(axis));
}

// spin:      q = the angle from z_a to z_b about the axle x_b          J = (0, -x_b, 0, x_b)
// steering:  q = the angle of the axle x_b about z_a, in frame a       J = (0, -z_a, 0, z_a)
//
// The angle counts whole turns from `start`.
fn wheel_angle(pose: JointPose, start: f32, is_steering: bool) -> Coordinate {
    let axle_in_a = pose.axes_b[0] * pose.axes_a;
    let up_in_b = pose.axes_a[2] * pose.axes_b;
    let sine_cosine = select(up_in_b.yz, axle_in_a.yx, is_steering);
    let axis = select(pose.axes_b[0], pose.axes_a[2], is_steering);
    let angle = arctangent(sine_cosine.x, sine_cosine.y);
    return Coordinate(unwrap_angle(angle, start + dot(pose.relative_turn, axis)), angular_jacobian(axis));
}

// distance:  q = |d|                          J = (-u, -r_a x u, u, r_b x u), where u = d / |d|
// pulley:    q = |rope_a| + ratio |rope_b|    J = (u_a, r_a x u_a, ratio u_b, ratio r_b x u_b), u along each rope
//
// A rope of no length has no direction, so its Jacobian is zero and it holds nothing.
fn rope_length(pose: JointPose, ratio: f32) -> Coordinate {
    let is_pulley = pose.kind == JOINT_PULLEY;
    let on_a = direction_or(select(-pose.gap, pose.rope_a, is_pulley), vec3(0.0));
    let on_b = select(-on_a, ratio * direction_or(pose.rope_b, vec3(0.0)), is_pulley);
    let value = select(length(pose.gap), length(pose.rope_a) + ratio * length(pose.rope_b), is_pulley);
    return Coordinate(value, anchor_jacobian(pose, on_a, on_b));
}

fn is_general(kind: u32) -> bool {
    return GENERAL_JOINTS && kind == JOINT_GENERAL;
}

// One for each of three freedoms, from `first` on, that a general joint locks, and otherwise zero.
fn locked_freedoms(locks: u32, first: u32) -> vec3f {
    return vec3f((vec3(locks >> first) >> vec3(0u, 1u, 2u)) & vec3(1u));
}

// A freedom of a general joint. Its rotations are as `twist`, each about its own axis. One that is the joint's only
// rotation counts whole turns, from its part of `start`.
fn freedom_coordinate(pose: JointPose, locks: u32, start: vec3f, freedom: u32) -> Coordinate {
    let unit = vec3f(vec3(0u, 1u, 2u) == vec3(freedom % FIRST_ROTATION));
    let on_a = rotate(pose.frame_a, unit);
    if freedom < FIRST_ROTATION {
        return translation(pose, on_a);
    }
    let relative = compose(conjugate(pose.frame_a), pose.frame_b);
    let on_b = rotate(pose.frame_b, unit);
    let counts_turns = all(locked_freedoms(locks, FIRST_ROTATION) == 1.0 - unit);
    let axis = select((on_a + on_b) / max(1.0 + dot(on_a, on_b), MIN_TWIST_DIVISOR), on_a, counts_turns);
    let estimate = select(0.0, dot(start, unit) + dot(pose.relative_turn, axis), counts_turns);
    let angle = unwrap_angle(2.0 * arctangent(dot(relative.xyz, unit), relative.w), estimate);
    return Coordinate(angle, angular_jacobian(axis));
}

// Looks an axis up in the table at the top of this file.
fn coordinate_of(joint: Joint, frames: JointFrames, pose: JointPose, axis: u32) -> Coordinate {
    if is_general(pose.kind) {
        return freedom_coordinate(pose, joint.locks, frames.coordinates, axis);
    }
    if joint_is_rope(pose.kind) {
        return rope_length(pose, joint.ratio);
    }
    if pose.kind == JOINT_PRISMATIC || (pose.kind == JOINT_WHEEL && axis == WHEEL_SUSPENSION_AXIS) {
        return translation(pose, pose.axes_a[2]);
    }
    if pose.kind == JOINT_WHEEL {
        let is_steering = axis == WHEEL_STEERING_AXIS;
        return wheel_angle(pose, select(frames.coordinates.x, 0.0, is_steering), is_steering);
    }
    if axis == 0u {
        return twist(pose, frames.coordinates.x);
    }
    if axis == 1u {
        return swing(pose);
    }
    return target_deviation(pose, frames.targets, axis - FIRST_TARGET_AXIS);
}

// The target of an axis's drive: a speed for a motor, or a coordinate for a servo. A spherical joint's targets are a
// quaternion that its coordinates are measured from, so each of its axes aims at zero.
fn drive_target(kind: u32, frames: JointFrames, settings: JointAxis, axis: u32) -> f32 {
    if is_general(kind) {
        return settings.goal;
    }
    return select(frames.targets[min(axis, 3u)], 0.0, kind == JOINT_SPHERICAL);
}
