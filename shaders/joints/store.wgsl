// One invocation per joint that was solved, after the last substep. Measures the joint's coordinates, advances its
// servos' integrals, and breaks it if it has yielded. Reports it if it broke or if the host has asked for it.
//
// Reads the joint, its row, its frames and its bodies' displacements. Writes its state and its report. If a joint other
// than a gear breaks, it also sets flags in its dynamic bodies' `Claims::votes`, for the islands and the end of the
// tick to read.
#import common/counters
#import common/for_each
#import constraint/joint_layout
#import joints/axis_settings
#import joints/gear_train
#import joints/load
#import types/body

#column read joint_places: u32
#column read motions: Motion
#column read bodies: Body
#column read anchors: Anchor
#column read joint_rows: JointRow
#column read joint_frames: JointFrames
#column read delta_rotations: DeltaRotation
#buffer read_write claims: array<Claims>
#column read_write joint_reports: JointReport

// A servo counts as saturated once its impulse reaches this fraction of its cap.
const SATURATION: f32 = 0.999;

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

// `body` may be NONE, which stands for the world.
fn displacement_or_zero(body: u32) -> Displacement {
    if body == NONE {
        return Displacement();
    }
    return Displacement(motions_delta_position(body), motions_delta_angle(body), delta_rotations_at(body).change);
}

// A gear's error is not measured from poses. It is the last tick's error plus the gear's Jacobian times the bodies'
// displacements.
fn gear_error(gear: Joint, row: JointRow, frames: JointFrames) -> f32 {
    var train = gear_train_of(gear, row, frames);
    var error = frames.coordinates.x;
    for (var i = 0u; i < GEAR_BODIES; i++) {
        let displacement = displacement_or_zero(train.bodies[i]);
        error += dot(train.linear[i], displacement.delta_position) + dot(train.angular[i], displacement.delta_angle);
    }
    return error;
}

// A servo's integral stands still while the servo is saturated, or it would wind up. At a limit the servo's impulse is
// held back and never saturates, so the integral's own term is clamped to the cap as well.
fn integrate_error(slot: u32, axis: u32, settings: JointAxis, error: f32) {
    let integral_gain = settings.gains.y;
    let saturated_impulse = SATURATION * settings.max_force * tick.substep;
    if integral_gain > 0.0 && abs(joint_states_axis_impulses_at(slot, axis).y) < saturated_impulse {
        let bound = settings.max_force / integral_gain;
        let integral = joint_states_integrals_at(slot, axis) + error * tick.dt;
        set_joint_states_integrals_at(slot, axis, clamp(integral, -bound, bound));
    }
}

// The frame of an anchor, now that `solve/finalize` has turned its body.
fn final_frame(body: u32, anchor: Anchor) -> vec4f {
    if body == NONE {
        return anchor.rotation;
    }
    return compose(bodies_rotation(body), anchor.rotation);
}

// The twist and the swing of a plain ball joint. Without JOINT_EXTRAS the solver has no use for a joint's frames, and
// has not stored them.
fn measure_ball_joint(slot: u32, joint: Joint, row: JointRow) -> vec3f {
    var frames: JointFrames;
    frames.frame_a = final_frame(joint.body_a, anchors_at(anchor_index(slot, 0u)));
    frames.frame_b = final_frame(joint.body_b, anchors_at(anchor_index(slot, 1u)));
    let pose = joint_pose(JOINT_SPHERICAL, row, frames, Displacement(), Displacement());
    return vec3(twist(pose, 0.0).value, swing(pose).value, 0.0);
}

// What `JointReport` has under the same names.
struct Measured {
    coordinates: vec3f,
    translations: vec3f,
}

// Measures the joint, and advances the integral of each of its axes.
fn measure(slot: u32, joint: Joint, row: JointRow) -> Measured {
    if !JOINT_EXTRAS {
        return Measured(measure_ball_joint(slot, joint, row), vec3(0.0));
    }
    let frames = joint_frames_at(slot);
    let displacement_a = displacement_or_zero(joint.body_a);
    let displacement_b = displacement_or_zero(joint.body_b);
    let pose = joint_pose(joint.kind, row, frames, displacement_a, displacement_b);
    if joint.kind == JOINT_GEAR {
        return Measured(vec3(gear_error(joint, row, frames), 0.0, 0.0), vec3(0.0));
    }
    // A report needs two coordinates, a wheel's three or a general joint's six, even if the solver had no use for them.
    let reported_axes = select(select(2u, 3u, joint.kind == JOINT_WHEEL), JOINT_AXES, is_general(joint.kind));
    var first_three = vec3(0.0);
    var last_three = vec3(0.0);
    for (var axis = 0u; axis < max(joint.axis_count, reported_axes); axis++) {
        let value = coordinate_of(joint, frames, pose, axis).value;
        first_three = select(first_three, vec3(value), vec3(0u, 1u, 2u) == vec3(axis));
        last_three = select(last_three, vec3(value), vec3(3u, 4u, 5u) == vec3(axis));
        let settings = axis_settings(slot, joint.kind, axis);
        integrate_error(slot, axis, settings, value - drive_target(joint.kind, frames, settings, axis));
    }
    if is_general(joint.kind) {
        // The twist about an axis that is locked has no meaning once the joint has turned about the others.
        return Measured(last_three * (1.0 - locked_freedoms(joint.locks, FIRST_ROTATION)), first_three);
    }
    return Measured(first_three, vec3(0.0));
}

// A body whose joint has broken stays awake, and has its shapes paired afresh in the next tick.
fn release(body: u32) {
    if body != NONE {
        atomicOr(&claims[body].votes, VOTE_RELEASED | VOTE_NEVER);
    }
}

fn run(item: u32) {
    let row = joint_rows_at(joint_places_at(item));
    let slot = row.tag & ROW_SLOT;
    let joint = joints_at(slot);
    let measured = measure(slot, joint, row);
    let coordinates = select(vec3(0.0), measured.coordinates, is_finite(measured.coordinates));
    let translations = select(vec3(0.0), measured.translations, is_finite(measured.translations));
    set_joint_states_coordinates(slot, coordinates);

    // The state's `force` and `torque` are impulses summed over the tick, so dividing by dt gives the tick's means.
    let force = joint_states_force(slot) / tick.dt;
    let torque = select(vec3(0.0), torque_so_far(slot) / tick.dt, JOINT_EXTRAS);
    let breaks = JOINT_EXTRAS && has(joint_states_flags(slot), JOINT_YIELDED);
    if breaks {
        set_joint_states_flags(slot, JOINT_BROKEN);
        release(select(NONE, joint.body_a, has(row.tag, ROW_A_DYNAMIC)));
        release(select(NONE, joint.body_b, has(row.tag, ROW_B_DYNAMIC)));
    }
    if breaks || joint.is_reported == 1u {
        let flags = select(0u, JOINT_BROKEN, breaks);
        let report = JointReport(force, slot, torque, flags, coordinates, translations);
        set_joint_reports(take_place(JOINT_REPORTS), report);
    }
}
