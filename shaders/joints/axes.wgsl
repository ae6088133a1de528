// A joint's freedoms, each with its spring, its drive and its limits. A freedom is solved along with the lock's reaction
// to it, so that it feels the mass that it really has to move.
#import joints/caps
#import joints/rows
#import joints/springs

// `gap` is to the limit and `speed` away from it. A limit that is still ahead lets the gap close, and no more. One
// that has been passed pushes back at no more than `top_speed`.
fn limit_step(held: f32, gap: f32, speed: f32, top_speed: f32, response: f32, stiffness: f32, is_fixed: bool) -> f32 {
    let is_ahead = gap > 0.0 && !is_fixed;
    let rigid = -(speed + select(0.0, gap / tick.substep, is_ahead)) / response;
    let soft = spring_step(scaled_spring(holding_spring(stiffness), 1.0 / response), held, gap, speed, response);
    let bounded = bounded_step(soft, gap, speed, top_speed, response);
    return max(select(rigid, bounded, is_pushing() & !is_ahead), select(-held, -FAR, is_fixed));
}

// The largest impulse that a spring or a drive may give in a `direction` of 1 or -1, so that it does not press on a
// limit. A limit is a spring too, and would give way to it. From beyond the other limit it returns at no more than
// `top_speed`, as from any error. `speed` is what the freedom would have without the impulse.
fn most_within_limits(f: JointAxis, value: f32, direction: f32, speed: f32, top_speed: f32, response: f32) -> f32 {
    // A rope has no lower limit, but a winch has to stop when there is none of it left.
    let lower = select(f.lower, 0.0, has(f.flags, AXIS_PULL_ONLY));
    let gap = select(value - lower, f.upper - value, direction > 0.0);
    let to_limit = select(max(gap, 0.0), gap, is_pushing()) / tick.substep;
    let room = select(to_limit, min(to_limit, top_speed), gap > f.upper - lower) - direction * speed;
    return select(FAR, max(room, 0.0) / response, has(f.flags, AXIS_LIMITED));
}

// The change to a drive's impulse, which is to stay within `most`.
fn drive_step(f: JointAxis, held: f32, error: f32, integral: f32, wanted: f32, speed: f32, response: f32, most: f32) -> f32 {
    let servo = spring_of(f.gains.x, f.gains.z, f.gains.x * response);
    let of_servo = f32(is_pushing()) * spring_step(servo, held + tick.substep * f.gains.y * integral, error, speed, response);
    let step = select(of_servo, (wanted - speed) / response, has(f.flags, AXIS_MOTOR));
    let bound = most * f32(has(f.flags, AXIS_MOTOR | AXIS_SERVO));
    return clamp(held + step, -bound, select(bound, 0.0, has(f.flags, AXIS_PULL_ONLY))) - held;
}

// The changes to the impulses of a freedom's spring and drive, cut down to what its bodies and its limits can take. A unit
// impulse adds `together` to the velocities, and `response` to the freedom's speed.
fn bounded_drive(s: Subject, f: JointAxis, c: Coordinate, together: Sides, response: f32, p: Progress, held: vec4f, change: vec2f) -> vec2f {
    // The spring keeps its impulse through the second pass.
    let is_solved = vec2(f32(is_pushing()), 1.0);
    let impulses = (held.xy + change) * is_solved;
    let total = impulses.x + impulses.y;
    let effort = abs(impulses.x) + abs(impulses.y);
    let direction = select(-1.0, 1.0, total > 0.0);

    let without = p.velocities - together * dot(held.xy, is_solved);
    // A drive must not lean on a limit's impulse either, or the two would keep each other wound up.
    let free_speed = work(c.jacobian, without) - response * (held.z + held.w);
    // While its joint is torn open, a drive keeps to the speeds of recovery, or it would go on tearing it.
    let recovery_caps = vec4(recovery_speed(s.caps.x), recovery_spin(), recovery_speed(s.caps.z), recovery_spin());
    let of_caps = most_within_caps(together * direction, without, select(s.caps, min(s.caps, recovery_caps), p.is_recovering));
    let ratio = max(recovery_ratio(together, s.caps), TINY);
    let most_total = min(of_caps, most_within_limits(f, c.value, direction, free_speed, response / ratio, response));
    let most_effort = most_within_tension(s.lock, c.jacobian, s.least_inertias, ratio);
    if abs(total) <= most_total && effort <= most_effort {
        return change;
    }
    let share = min(most_total / max(abs(total), TINY), most_effort / max(effort, TINY));
    return impulses * min(share, 1.0) - held.xy * is_solved;
}

fn solve_freedom(s: Subject, factors: Factors, start: Progress, freedom: u32, spent: ptr<function, f32>) -> Progress {
    var p = start;
    let f = joint_axes_at(3u * s.slot + min(freedom, 2u));
    let c = coordinate_of(s.joint, s.frames, s.stance, freedom);
    let alone = respond(s.masses, c.jacobian);
    let unit = with_reaction(s.lock, factors, s.masses, c.jacobian);
    let together = respond(s.masses, unit);
    let response = work(c.jacobian, together);
    if f.flags == 0u || response <= max(1e-6 * work(c.jacobian, alone) + leak_of(s.masses, c.jacobian), TINY) {
        return p;
    }

    let held = joint_states_holds_at(s.slot, freedom);
    let wanted = target_of(s.joint.kind, s.frames, freedom);
    var speed = work(c.jacobian, p.velocities);
    var change = vec4(0.0);
    if has(f.flags, AXIS_SPRUNG) & is_pushing() {
        let spring = scaled_spring(tuned_spring(f.frequency, f.damping_ratio), 1.0 / (response * s.stiffness));
        change.x = spring_step(spring, held.x, c.value - f.rest, speed, response);
        speed += response * change.x;
    }

    // The three that turn a spherical joint share one cap.
    let cap = f.max_force * tick.substep;
    let most = select(cap, sqrt(max(cap * cap - (*spent - held.y * held.y), 0.0)), s.joint.kind == JOINT_SPHERICAL);
    change.y = drive_step(f, held.y, c.value - wanted, joint_states_integrals_at(s.slot, freedom), wanted, speed, response, most);
    if has(f.flags, AXIS_SPRUNG | AXIS_MOTOR | AXIS_SERVO) {
        change = vec4(bounded_drive(s, f, c, together, response, p, held, change.xy), 0.0, 0.0);
    }
    *spent += change.y * (2.0 * held.y + change.y);
    speed = work(c.jacobian, p.velocities) + response * (change.x + change.y);

    if has(f.flags, AXIS_LIMITED) {
        let is_fixed = f.lower == f.upper;
        let top_speed = response / max(recovery_ratio(together, s.caps), TINY);
        change.z = limit_step(held.z, c.value - f.lower, speed, top_speed, response, s.stiffness, is_fixed);
        speed += response * change.z;
        change.w = -limit_step(-held.w, f.upper - c.value, -speed, top_speed, response, s.stiffness, false) * f32(!is_fixed);
        speed += response * change.w;
        let return_speed = sign(clamp(c.value, f.lower, f.upper) - c.value) * speed;
        p.is_recovering |= return_speed > RECOVERING_SHARE * top_speed;
    }
    set_joint_states_holds_at(s.slot, freedom, held + change);
    return pushed(p, s.masses, unit * sum4(change), Rows());
}

fn solve_joint_axes(s: Subject, factors: Factors, start: Progress) -> Progress {
    var p = start;
    var spent = 0.0;
    if s.joint.joint_axes == JOINT_AXES {
        spent = length_squared(vec3(joint_states_holds_at(s.slot, 2).y, joint_states_holds_at(s.slot, 3).y, joint_states_holds_at(s.slot, 4).y));
    }
    // Backward, so that a spherical joint's limits come after its drive.
    var freedom = max(s.joint.joint_axes, 1u);
    loop {
        freedom--;
        p = solve_freedom(s, factors, p, freedom, &spent);
        if freedom == 0u {
            break;
        }
    }
    return p;
}

// The torques of a joint's freedoms, added up so that those which work against each other do not cancel.
fn freedom_torques(s: Subject) -> f32 {
    if !JOINT_EXTRAS || s.joint.joint_axes < 2u {
        return 0.0;
    }
    let holds = joint_states_holds(s.slot);
    // A wheel's second freedom slides. All the others turn.
    let lever = select(1.0, length(s.lock.lever_b), s.joint.kind == JOINT_WHEEL);
    return length(vec4(sum4(holds[0]), sum4(holds[2]), sum4(holds[3]), sum4(holds[4]))) + abs(sum4(holds[1])) * lever;
}
