// All three passes over gears.
#import joints/caps
#import joints/gear_train
#import joints/buckets
#import joints/springs

fn run(item: u32) {
    let row = joint_rows_at(place_of(item));
    let slot = row.tag & ROW_SLOT;
    let frames = joint_frames_at(slot);
    var t = train_of(joints_at(slot), row, frames);
    var error = frames.coordinates.x;
    var speed = 0.0;
    var responses = vec4(0.0);
    var own = vec4(0.0);
    // How fast a unit impulse moves each body, as a multiple of the fastest at which it may recover.
    var ratios = vec4(0.0);
    for (var i = 0u; i < 4u; i++) {
        let inertia = inertia_or_none(t.bodies[i]);
        let moved = displacement_or_none(t.bodies[i]);
        let velocity = velocity_or_none(t.bodies[i]);
        error += dot(t.linear[i], moved.shift) + dot(t.angular[i], moved.turn);
        speed += dot(t.linear[i], velocity.linear) + dot(t.angular[i], velocity.angular);
        let moves = Twist(linear_response(inertia) * t.linear[i], angular_response(inertia) * t.angular[i]);
        let response = dot(t.linear[i], moves.linear) + dot(t.angular[i], moves.angular);
        let ratio = max(length(moves.linear) / recovery_speed(tick.max_speed), length(moves.angular) / recovery_spin());
        ratios = select(ratios, vec4(ratio), lane_mask(i));
        responses = select(responses, vec4(response), lane_mask(i));
        own = select(own, vec4(inertia.inverse_mass), lane_mask(i));
    }
    let others = own.yxwz + (own.zzxx + own.wwyy);
    var splits = vec4(1.0);
    for (var i = 0u; i < 4u; i++) {
        if own[i] > 0.0 {
            splits = select(splits, vec4(split_of(t.bodies[i], own[i], others[i])), lane_mask(i));
        }
    }

    let held = joint_states_holds_at(slot, 0).x;
    let response = max(dot(responses, splits), TINY);
    let soft = spring_step(scaled_spring(holding_spring(max(sum4(responses), TINY) / response), 1.0 / response), held, error, speed, response);
    let top_speed = response / max(sum4(ratios * splits), TINY);
    let change = select(held, select(-speed / response, bounded_step(soft, error, speed, top_speed, response), launch.mode == PASS_PUSH), !WARM_START);
    if sum4(responses) <= TINY || !is_finite(vec3(change * response)) {
        return;
    }
    for (var i = 0u; i < 4u; i++) {
        if responses[i] > 0.0 {
            let inertia = inertias_at(t.bodies[i]);
            let before = velocity_of(t.bodies[i]);
            let share = change * splits[i];
            let after = Twist(before.linear + linear_response(inertia) * t.linear[i] * share, before.angular + angular_response(inertia) * t.angular[i] * share);
            commit(t.bodies[i], before, after, splits[i]);
        }
    }
    if !WARM_START {
        set_joint_states_holds_at(slot, 0, vec4(held + change, joint_states_holds_at(slot, 0).yzw));
        // What it reports is on the second joint's body b.
        let total = f32(launch.mode == PASS_RELAX) * (held + change) * joints_at(slot).ratio * frames.rope_b;
        let slides = f32(joints_at(joints_at(slot).partners.y).kind == JOINT_PRISMATIC);
        set_joint_states_force(slot, joint_states_force(slot) + slides * total);
        set_joint_states_torque(slot, joint_states_torque(slot) + (1.0 - slides) * total);
    }
}
