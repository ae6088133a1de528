// One invocation per gear of the bucket `launch.index`. Runs the warm start if WARM_START is on, and otherwise the
// biased or the relax pass. Reads the gear, its two joints and their bodies. Writes the bodies' velocities, and the
// gear's accumulated impulse and reported force.
//
//   C = q1 + ratio q2 - constant,     K = sum over the four bodies of J_i M_i^-1 J_i^T
//
// `joints/gear_train` gives J. The constraint is a stiff spring in the biased pass, and rigid in the relax pass.
#import joints/caps
#import joints/gear_train
#import joints/row_access
#import joints/springs
#import joints/strength

// Returns the `mass_split` of each of the four bodies (see `constraint/schedule`). Where that takes the other body's
// inverse mass, it is given the sum of the other three.
fn gear_splits(slots: vec4u, inverse_masses: vec4f) -> vec4f {
    let of_the_others = inverse_masses.yxwz + (inverse_masses.zzxx + inverse_masses.wwyy);
    var splits = vec4(1.0);
    for (var i = 0u; i < GEAR_BODIES; i++) {
        if inverse_masses[i] > 0.0 {
            splits = select(splits, vec4(mass_split(slots[i], inverse_masses[i], of_the_others[i])), component_mask(i));
        }
    }
    return splits;
}

fn solve_joint_row(index: u32) {
    let row = joint_rows_at(index);
    let slot = row.tag & ROW_SLOT;
    let frames = joint_frames_at(slot);
    var train = gear_train_of(joints_at(slot), row, frames);

    // The error starts as the last tick left it.
    var error = frames.coordinates.x;
    var speed = 0.0;
    var responses = vec4(0.0);
    var inverse_masses = vec4(0.0);
    // This says how fast a unit impulse moves each body, as a multiple of the fastest at which the body may recover.
    var recovery_ratios = vec4(0.0);
    for (var i = 0u; i < GEAR_BODIES; i++) {
        let inertia = inertia_or_zero(train.bodies[i]);
        let displacement = displacement_or_zero(train.bodies[i]);
        let velocity = velocity_or_zero(train.bodies[i]);
        error += dot(train.linear[i], displacement.delta_position) + dot(train.angular[i], displacement.delta_angle);
        speed += dot(train.linear[i], velocity.linear) + dot(train.angular[i], velocity.angular);
        let unit_velocity = linear_response(inertia) * train.linear[i];
        let unit_spin = angular_response(inertia) * train.angular[i];
        let response = dot(train.linear[i], unit_velocity) + dot(train.angular[i], unit_spin);
        let ratio = max(length(unit_velocity) / recovery_speed(tick.max_speed), length(unit_spin) / recovery_spin());
        recovery_ratios = select(recovery_ratios, vec4(ratio), component_mask(i));
        responses = select(responses, vec4(response), component_mask(i));
        inverse_masses = select(inverse_masses, vec4(inertia.inverse_mass), component_mask(i));
    }
    let splits = gear_splits(train.bodies, inverse_masses);

    // A gear has no axes, and keeps its one accumulated impulse in the place of the first axis's spring.
    let stored = joint_states_axis_impulses_at(slot, 0);
    let accumulated = stored.x;
    let response = max(dot(responses, splits), TINY);
    let mass_ratio = max(sum4(responses), TINY) / response;
    let spring = scaled_spring(constraint_spring(mass_ratio), 1.0 / response);
    let soft = spring_step(spring, accumulated, error, speed, response);
    let top_speed = response / max(sum4(recovery_ratios * splits), TINY);
    let biased = speed_limited_step(soft, error, speed, top_speed, response);
    let solved = select(-speed / response, biased, is_biased_pass());

    // A gear's load is what it applies to body b of its second joint. These are that load for a unit impulse.
    let unit_load = joints_at(slot).ratio * frames.rope_b;
    let unit_force = unit_load * f32(joints_at(joints_at(slot).partners.y).kind == JOINT_PRISMATIC);
    let unit_torque = unit_load - unit_force;
    var impulse = accumulated;
    if !WARM_START {
        let wanted = accumulated + solved;
        impulse = solved + wanted * (bearable_fraction(slot, unit_force * wanted, unit_torque * wanted) - 1.0);
    }
    if sum4(responses) <= TINY || !is_finite(vec3(impulse * response)) {
        return;
    }

    for (var i = 0u; i < GEAR_BODIES; i++) {
        if responses[i] > 0.0 {
            let inertia = inertia_of(train.bodies[i]);
            let before = velocity_of(train.bodies[i]);
            let split_impulse = impulse * splits[i];
            let after = Twist(
                before.linear + linear_response(inertia) * train.linear[i] * split_impulse,
                before.angular + angular_response(inertia) * train.angular[i] * split_impulse,
            );
            commit_velocity(train.bodies[i], after, splits[i]);
        }
    }
    if !WARM_START {
        set_joint_states_axis_impulses_at(slot, 0, vec4(accumulated + impulse, stored.yzw));
        // What the gear has applied in a substep is known once the relax pass is over.
        let applied = f32(is_relax_pass()) * (accumulated + impulse);
        add_to_load(slot, unit_force * applied, unit_torque * applied);
    }
}
