// The axes of a joint: the coordinates that it leaves free, each with an optional spring, drive and limits.
// `joints/coordinates` gives each axis its coordinate q and its Jacobian J.
//
//   spring       lambda = -h (k (q - rest) + c dq/dt)                  k and c as given, or from a frequency
//   motor        dq/dt = target                                        |lambda| <= h max_force
//   servo        lambda = -h (P e + I integral of e + D dq/dt)         e = q - target,  |lambda| <= h max_force
//   lower limit  C = q - lower >= 0                                    lambda >= 0
//   upper limit  C = upper - q >= 0                                    lambda <= 0
//
// Here h is the substep and lambda is an impulse along J. An axis is solved together with the reaction of the joint's
// equality rows, so that it feels the mass that it really has to move. With E as the Jacobian of those rows,
//   J' = J - J M^-1 E^T (E M^-1 E^T)^-1 E,     K = J M^-1 J'^T
// and the impulse is applied along J'. The code calls K the `response`.
//
// An axis keeps its four accumulated impulses in one vector: x for the spring, y for the drive, z for the lower limit
// and w for the upper limit. The kernel supplies `axis_settings`.
#import joints/caps
#import joints/joint_pass
#import joints/springs

// The change to a limit's accumulated impulse. `gap` is the distance to the limit, and `speed` is positive away from
// it. A limit that is still ahead lets the gap close, and no more. One that has been passed pushes back at no more than
// `top_speed`. With `is_fixed` the two limits coincide, and this one acts as an equality, in both directions.
fn limit_step(
    accumulated: f32,
    gap: f32,
    speed: f32,
    top_speed: f32,
    response: f32,
    mass_ratio: f32,
    is_fixed: bool,
) -> f32 {
    let is_ahead = gap > 0.0 && !is_fixed;
    let rigid = -(speed + select(0.0, gap / tick.substep, is_ahead)) / response;
    let spring = scaled_spring(constraint_spring(mass_ratio), 1.0 / response);
    let soft = spring_step(spring, accumulated, gap, speed, response);
    let bounded = speed_limited_step(soft, gap, speed, top_speed, response);
    let least_change = select(-accumulated, -FAR, is_fixed);
    return max(select(rigid, bounded, is_biased_pass() & !is_ahead), least_change);
}

// The largest impulse that a spring or a drive may give in a `direction` of 1 or -1 without pressing on a limit. A
// limit is a spring too, and would give way. From beyond the other limit the axis returns at no more than `top_speed`,
// as from any error. `speed` is what the axis would have without the impulse.
fn max_impulse_within_limits(
    settings: JointAxis,
    value: f32,
    direction: f32,
    speed: f32,
    top_speed: f32,
    response: f32,
) -> f32 {
    // A rope has no lower limit, but a winch has to stop when no rope is left.
    let lower = select(settings.lower, 0.0, has(settings.flags, AXIS_PULL_ONLY));
    let gap = select(value - lower, settings.upper - value, direction > 0.0);
    let speed_to_limit = select(max(gap, 0.0), gap, is_biased_pass()) / tick.substep;
    let is_beyond_other_limit = gap > settings.upper - lower;
    let allowed_speed = select(speed_to_limit, min(speed_to_limit, top_speed), is_beyond_other_limit);
    let room = allowed_speed - direction * speed;
    return select(FAR, max(room, 0.0) / response, has(settings.flags, AXIS_LIMITED));
}

// The change to the accumulated impulse of a motor or a servo, which has to stay within `max_impulse`. A servo is a
// spring, and like any spring acts in the biased pass alone.
fn drive_step(
    settings: JointAxis,
    accumulated: f32,
    error: f32,
    integral: f32,
    target_speed: f32,
    speed: f32,
    response: f32,
    max_impulse: f32,
) -> f32 {
    let proportional_gain = settings.gains.x;
    let integral_gain = settings.gains.y;
    let derivative_gain = settings.gains.z;
    let servo = implicit_spring(proportional_gain, derivative_gain, proportional_gain * response);
    let with_integral = accumulated + tick.substep * integral_gain * integral;
    let servo_change = f32(is_biased_pass()) * spring_step(servo, with_integral, error, speed, response);
    let change = select(servo_change, (target_speed - speed) / response, has(settings.flags, AXIS_MOTOR));
    let bound = max_impulse * f32(has(settings.flags, AXIS_MOTOR | AXIS_SERVO));
    return clamp(accumulated + change, -bound, select(bound, 0.0, has(settings.flags, AXIS_PULL_ONLY))) - accumulated;
}

// Cuts the changes to the impulses of an axis's spring and drive down to what its bodies and its limits can take. A
// unit impulse adds `unit_velocities` to the bodies' velocities, and `response` to the speed of the axis.
fn bounded_drive(
    context: JointContext,
    settings: JointAxis,
    coordinate: Coordinate,
    unit_velocities: PairVector,
    response: f32,
    state: SolveState,
    accumulated: vec4f,
    change: vec2f,
) -> vec2f {
    // The spring keeps its impulse through the relax pass, so only the drive is solved there.
    let is_solved = vec2(f32(is_biased_pass()), 1.0);
    let wanted = (accumulated.xy + change) * is_solved;
    let total = wanted.x + wanted.y;
    let effort = abs(wanted.x) + abs(wanted.y);
    let direction = select(-1.0, 1.0, total > 0.0);

    // These two come first, since with `undriven` held as well the kernel would spill registers.
    let ratio = max(recovery_ratio(unit_velocities, context.caps), TINY);
    let max_effort = max_impulse_within_tension(context.equality, coordinate.jacobian, context.least_inertias, ratio);

    let undriven = state.velocities - unit_velocities * dot(accumulated.xy, is_solved);
    // A drive must not lean on a limit's impulse either, or the two would keep each other wound up.
    let free_speed = pair_dot(coordinate.jacobian, undriven) - response * (accumulated.z + accumulated.w);

    // While its joint is taking out a large error, a drive keeps to the speeds of recovery (see `joints/caps`), or it
    // would keep pulling the joint apart.
    let own_caps = context.caps;
    let recovery_caps = vec4(recovery_speed(own_caps.x), recovery_spin(), recovery_speed(own_caps.z), recovery_spin());
    let caps = select(own_caps, min(own_caps, recovery_caps), state.is_recovering);
    let within_caps = max_impulse_within_caps(unit_velocities * direction, undriven, caps);
    let top_speed = response / ratio;
    let value = coordinate.value;
    let within_limits = max_impulse_within_limits(settings, value, direction, free_speed, top_speed, response);
    let max_total = min(within_caps, within_limits);
    if abs(total) <= max_total && effort <= max_effort {
        return change;
    }
    let fraction = min(max_total / max(abs(total), TINY), max_effort / max(effort, TINY));
    return wanted * min(fraction, 1.0) - accumulated.xy * is_solved;
}

// Solves one axis: its spring, its drive, and then its limits. `drive_squares` is the sum of the squared drive impulses
// of a spherical joint's three axes of rotation, which share one cap.
fn solve_axis(
    context: JointContext,
    effective_mass: EffectiveMass,
    before: SolveState,
    axis: u32,
    drive_squares: ptr<function, f32>,
) -> SolveState {
    var state = before;
    let slot = context.slot;
    let inverse_masses = context.inverse_masses;
    let settings = axis_settings(slot, context.joint.kind, axis);
    // These two are read again for each axis, since to hold them would make the kernel spill registers.
    var frames = context.frames;
    frames.coordinates = joint_states_coordinates(slot);
    frames.targets = joint_states_targets(slot);
    let coordinate = coordinate_of(context.joint, frames, context.pose, axis);
    let jacobian = coordinate.jacobian;
    let unit_impulses = with_reaction(context.equality, effective_mass, inverse_masses, jacobian);
    let unit_velocities = velocity_change(inverse_masses, unit_impulses);
    let response = pair_dot(jacobian, unit_velocities);

    // If the equality rows or the bodies' own locks hold this axis already, its response is only rounding error.
    let unconstrained_response = pair_dot(jacobian, velocity_change(inverse_masses, jacobian));
    let rounding = PIVOT_TOLERANCE * unconstrained_response + lock_leak(inverse_masses, jacobian);
    if settings.flags == 0u || response <= max(rounding, TINY) {
        return state;
    }

    let accumulated = joint_states_axis_impulses_at(slot, axis);
    let goal = drive_target(context.joint.kind, frames, settings, axis);
    var speed = pair_dot(jacobian, state.velocities);
    var change = vec4(0.0);
    if has(settings.flags, AXIS_SPRUNG) & is_biased_pass() {
        let whole_mass = 1.0 / (response * context.mass_ratio);
        var spring = scaled_spring(tuned_spring(settings.spring.x, settings.spring.y), whole_mass);
        if has(settings.flags, AXIS_HAS_CONSTANTS) {
            spring = implicit_spring(settings.spring.x, settings.spring.y, settings.spring.x / whole_mass);
        }
        change.x = spring_step(spring, accumulated.x, coordinate.value - settings.rest, speed, response);
        speed += response * change.x;
    }

    let cap = settings.max_force * tick.substep;
    let share_of_cap = sqrt(max(cap * cap - (*drive_squares - accumulated.y * accumulated.y), 0.0));
    let max_impulse = select(cap, share_of_cap, context.joint.kind == JOINT_SPHERICAL);
    let error = coordinate.value - goal;
    let integral = joint_states_integrals_at(slot, axis);
    change.y = drive_step(settings, accumulated.y, error, integral, goal, speed, response, max_impulse);
    if has(settings.flags, AXIS_SPRUNG | AXIS_MOTOR | AXIS_SERVO) {
        let bounded =
            bounded_drive(context, settings, coordinate, unit_velocities, response, state, accumulated, change.xy);
        change = vec4(bounded, 0.0, 0.0);
    }
    *drive_squares += change.y * (2.0 * accumulated.y + change.y);
    speed = pair_dot(jacobian, state.velocities) + response * (change.x + change.y);

    if has(settings.flags, AXIS_LIMITED) {
        let is_fixed = settings.lower == settings.upper;
        let top_speed = response / max(recovery_ratio(unit_velocities, context.caps), TINY);
        let lower_gap = coordinate.value - settings.lower;
        change.z = limit_step(accumulated.z, lower_gap, speed, top_speed, response, context.mass_ratio, is_fixed);
        speed += response * change.z;

        // The upper limit is a lower limit on the negated coordinate.
        let upper_gap = settings.upper - coordinate.value;
        let upper_step = limit_step(-accumulated.w, upper_gap, -speed, top_speed, response, context.mass_ratio, false);
        change.w = -upper_step * f32(!is_fixed);
        speed += response * change.w;

        let return_speed = sign(clamp(coordinate.value, settings.lower, settings.upper) - coordinate.value) * speed;
        state.is_recovering |= return_speed > RECOVERING_THRESHOLD * top_speed;
    }
    set_joint_states_axis_impulses_at(slot, axis, accumulated + change);
    return with_impulses(state, inverse_masses, unit_impulses * sum4(change), RowValues());
}

fn solve_axes(context: JointContext, effective_mass: EffectiveMass, before: SolveState) -> SolveState {
    var state = before;
    var drive_squares = 0.0;
    if context.joint.kind == JOINT_SPHERICAL && context.joint.axis_count > FIRST_TARGET_AXIS {
        drive_squares = length_squared(vec3(
            joint_states_axis_impulses_at(context.slot, 2).y,
            joint_states_axis_impulses_at(context.slot, 3).y,
            joint_states_axis_impulses_at(context.slot, 4).y,
        ));
    }
    // The axes are taken backward, so that a spherical joint's limits come after its drive.
    var axis = max(context.joint.axis_count, 1u);
    loop {
        axis--;
        state = solve_axis(context, effective_mass, state, axis, &drive_squares);
        if axis == 0u {
            break;
        }
    }
    return state;
}

// The size of the angular impulses of a joint with several axes, added up so that opposing ones do not cancel.
fn axis_torques(context: JointContext) -> f32 {
    if !JOINT_EXTRAS || context.joint.axis_count < 2u {
        return 0.0;
    }
    let accumulated = joint_states_axis_impulses(context.slot);
    if is_general(context.joint.kind) {
        let along = vec3(sum4(accumulated[0]), sum4(accumulated[1]), sum4(accumulated[2]));
        let about = vec3(sum4(accumulated[3]), sum4(accumulated[4]), sum4(accumulated[5]));
        return length(about) + length(along) * length(context.equality.lever_b);
    }
    // A wheel's axis 1 slides, so its impulse needs a lever. All the other axes turn.
    let lever = select(1.0, length(context.equality.lever_b), context.joint.kind == JOINT_WHEEL);
    let others = vec4(sum4(accumulated[0]), sum4(accumulated[2]), sum4(accumulated[3]), sum4(accumulated[4]));
    return length(others) + abs(sum4(accumulated[1])) * lever;
}
