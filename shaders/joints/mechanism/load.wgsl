// One invocation per joint that is solved, before the first substep. Hands a joint of a zone to its mechanism, with
// its impulses and the constants of its springs and servos.
//
// Reads the joint, its row, its state and its bodies. Writes its part of the workspace.
#import joints/bearable
#import joints/mechanism/handover
#import joints/springs

// A bit for each candidate that the joint uses: see the table in `joints/equality_rows`. `Joint::row_count` on the
// host has to agree with this.
fn row_mask_of(slot: u32, joint: Joint) -> u32 {
    var mask = select(0u, 7u, joint_locks_point(joint.kind)) | select(0u, 3u, joint_slides(joint.kind));
    var angular = select(0u, 7u, joint.kind == JOINT_WELD || joint.kind == JOINT_PRISMATIC);
    angular |= select(0u, 3u, joint.kind == JOINT_REVOLUTE) | select(0u, 1u, joint.kind == JOINT_WHEEL);
    mask = select(mask | (angular << FIRST_ANGULAR_CANDIDATE), joint.locks, is_general(joint.kind));
    for (var axis = 0u; axis < joint.axis_count; axis++) {
        mask |= u32(axis_settings(slot, joint.kind, axis).flags != 0u) << (FIRST_AXIS_CANDIDATE + axis);
    }
    return mask;
}

// Returns the stiffness and the damping of the axis's spring, and those of its servo. As in `joints/axes`, a frequency
// refers to the joint's own two bodies.
fn gains_of(settings: JointAxis, response: f32) -> vec4f {
    var spring = scaled_spring(tuned_spring(settings.spring.x, settings.spring.y), reciprocal_or_zero(response, 0.0));
    if has(settings.flags, AXIS_HAS_CONSTANTS) {
        spring = implicit_spring(settings.spring.x, settings.spring.y, settings.spring.x * response);
    }
    let servo = implicit_spring(settings.gains.x, settings.gains.z, settings.gains.x * response);
    let is_used = vec2(has(settings.flags, AXIS_SPRUNG), has(settings.flags, AXIS_SERVO));
    return select(vec4(0.0), vec4(spring.stiffness, spring.damping, servo.stiffness, servo.damping), is_used.xxyy);
}

// Returns the equality rows' reaction to the axis's impulse.
fn load_axis(handover: Handover, place: RowPlace, axis: u32) -> RowValues {
    let settings = axis_settings(handover.slot, handover.joint.kind, axis);
    let jacobian = axis_jacobian(handover, axis);
    let reaction = reaction_to(handover, jacobian);
    let unit_impulses = jacobian + body_impulses(handover.equality, reaction);
    let response = pair_dot(jacobian, velocity_change(handover.inverse_masses, unit_impulses));
    let impulse = sum4(joint_states_axis_impulses_at(handover.slot, axis));
    put(place.node + GAINS + place.index, gains_of(settings, response));
    put_of_row(place, INTEGRALS, tick.substep * settings.gains.y * joint_states_integrals_at(handover.slot, axis));
    put_of_row(place, IMPULSES, impulse);
    put_settings(place, settings);
    return reaction * impulse;
}

fn hand_over(handover: Handover) {
    let row = joint_rows_at(handover.row);
    let frames = joint_frames_at(handover.slot);
    let caps_a = vec2(pulls_max_speed_a(handover.row), frames.max_spin_a) * f32(has(row.tag, ROW_A_DYNAMIC));
    let caps_b = vec2(pulls_max_speed_b(handover.row), frames.max_spin_b) * f32(has(row.tag, ROW_B_DYNAMIC));
    put_joint(handover.address, row, JointConstants(handover.joint, strength_of(handover.joint), max(caps_a, caps_b)));
    put3(handover.address + EARLIER_FORCE, vec3(0.0));
    if !JOINT_EXTRAS {
        put(handover.first_node + IMPULSES, vec4(pulls_linear(handover.row), 1.0));
        return;
    }
    let mask = row_mask_of(handover.slot, handover.joint);
    put3(handover.address + EARLIER_TORQUE, vec3(0.0));
    set_workspace(handover.address + JOINT_WORDS, Texel(vec4(0u, mask, 0u, 0u)));
    for (var node = 0u; node < handover.node_count; node++) {
        clear_node(handover.first_node + NODE_TEXELS * node);
        forget_modes(handover.first_node + NODE_TEXELS * node);
        put(handover.first_node + NODE_TEXELS * node + IMPULSES, vec4(0.0, 0.0, 0.0, 1.0));
    }
    var impulses = RowValues(pulls_linear(handover.row), joint_states_angular(handover.slot));
    for (var due = mask >> FIRST_AXIS_CANDIDATE; due != 0u; due &= due - 1u) {
        let axis = countTrailingZeros(due);
        let place = place_of_candidate(handover.first_node, mask, FIRST_AXIS_CANDIDATE + axis);
        impulses += load_axis(handover, place, axis);
    }
    for (var due = mask % (1u << FIRST_AXIS_CANDIDATE); due != 0u; due &= due - 1u) {
        let candidate = countTrailingZeros(due);
        let place = place_of_candidate(handover.first_node, mask, candidate);
        put_of_row(place, IMPULSES, value_of_row(impulses, candidate));
    }
}
