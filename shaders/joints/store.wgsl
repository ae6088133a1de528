// One invocation per joint that was solved. Measures it, breaks it if it bore too much, and reports it.
#import common/counters
#import common/for_each
#import joints/gear_train
#import types/body

#column read joint_places: u32
#column read motions: Motion
#column read bodies: Body
#column read anchors: Anchor
#column read joint_rows: JointRow
#column read joint_frames: JointFrames
#column read delta_rotations: DeltaRotation
#column read joint_axes: JointAxis
#buffer read_write claims: array<Claims>
#column read_write joint_states: JointState
#column read_write joint_reports: JointReport

fn item_count() -> u32 {
    return count(KEPT_JOINTS);
}

fn moved(body: u32) -> Displacement {
    if body == NONE {
        return Displacement();
    }
    return Displacement(motions_shift(body), motions_turn(body), delta_rotations_at(body).change);
}

fn gear_error(gear: Joint, row: JointRow, frames: JointFrames) -> f32 {
    var t = train_of(gear, row, frames);
    var error = frames.coordinates.x;
    for (var i = 0u; i < 4u; i++) {
        error += dot(t.linear[i], moved(t.bodies[i]).shift) + dot(t.angular[i], moved(t.bodies[i]).turn);
    }
    return error;
}

// A servo's integral stands still while its torque is at the cap, or it would wind up. At a limit the torque is held back
// and never gets there, so the integral's own term stops at the cap too.
fn integrate_error(slot: u32, freedom: u32, error: f32) {
    let f = joint_axes_at(3u * slot + min(freedom, 2u));
    if f.gains.y > 0.0 && abs(joint_states_holds_at(slot, freedom).y) < 0.999 * f.max_force * tick.substep {
        let most = f.max_force / f.gains.y;
        set_joint_states_integrals_at(slot, freedom, clamp(joint_states_integrals_at(slot, freedom) + error * tick.dt, -most, most));
    }
}

// The frame of an anchor, once the solver has turned its body.
fn final_frame(body: u32, anchor: Anchor) -> vec4f {
    if body == NONE {
        return anchor.rotation;
    }
    return compose(bodies_rotation(body), anchor.rotation);
}

// Without JOINT_EXTRAS the solver has no use for a joint's frames, and has not stored them.
fn measure_plain(slot: u32, row: JointRow) -> vec3f {
    var frames: JointFrames;
    frames.frame_a = final_frame(row.body_a, anchors_at(2u * slot));
    frames.frame_b = final_frame(row.body_b, anchors_at(2u * slot + 1u));
    let stance = stance_of(JOINT_SPHERICAL, row, frames, Displacement(), Displacement());
    return vec3(twist(stance, 0.0).value, swing(stance).value, 0.0);
}

fn measure(slot: u32, joint: Joint, row: JointRow) -> vec3f {
    if !JOINT_EXTRAS {
        return measure_plain(slot, row);
    }
    let frames = joint_frames_at(slot);
    let stance = stance_of(joint.kind, row, frames, moved(joint.body_a), moved(joint.body_b));
    if joint.kind == JOINT_GEAR {
        return vec3(gear_error(joint, row, frames), 0.0, 0.0);
    }
    var coordinates = vec3(0.0);
    for (var freedom = 0u; freedom < max(joint.joint_axes, select(2u, 3u, joint.kind == JOINT_WHEEL)); freedom++) {
        let value = coordinate_of(joint, frames, stance, freedom).value;
        coordinates = select(coordinates, vec3(value), vec3(0u, 1u, 2u) == vec3(freedom));
        integrate_error(slot, freedom, value - target_of(joint.kind, frames, freedom));
    }
    return coordinates;
}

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
    let coordinates = select(vec3(0.0), measured, is_finite(measured));
    set_joint_states_coordinates(slot, coordinates);

    let force = joint_states_force(slot) / tick.dt;
    let torque = select(vec3(0.0), joint_states_torque(slot) / tick.dt, JOINT_EXTRAS);
    let breaks = length(force) > joint.break_force || length(torque) > joint.break_torque;
    if breaks {
        set_joint_states_flags(slot, JOINT_BROKEN);
        release(select(NONE, joint.body_a, has(row.tag, ROW_A_DYNAMIC)));
        release(select(NONE, joint.body_b, has(row.tag, ROW_B_DYNAMIC)));
    }
    if breaks || joint.is_reported == 1u {
        set_joint_reports(take_place(JOINT_REPORTS), JointReport(force, slot, torque, select(0u, JOINT_BROKEN, breaks), coordinates));
    }
}
