// How fast a joint's rigid equality rows would take their errors out, so that they can be held to the speeds of
// `joints/caps`. Two parts of an error do not count: what turning alone keeps open, and the sag under a load.
#import joints/caps
#import joints/joint_pass

struct Recovery {
    // The impulses with which the rows' spring answers the part of the errors that counts.
    row_impulses: RowValues,
    // How fast those impulses would take the errors out, as a multiple of the fastest that is allowed.
    ratio: f32,
}

fn row_dot(a: RowValues, b: RowValues) -> f32 {
    return dot(a[LINEAR_ROWS], b[LINEAR_ROWS]) + dot(a[ANGULAR_ROWS], b[ANGULAR_ROWS]);
}

// The size of the linear error, less what turning alone keeps open. Within a substep bodies move in straight lines, and
// anchors in arcs. That opens half the lever times the squared angle in each substep. The spring closes about a quarter
// of the gap in each, so the gap settles at twice the lever times the squared angle.
fn open_gap(equality: EqualityRows, velocities: PairVector) -> f32 {
    let squared_spins = vec2(length_squared(velocities[ANGULAR_A]), length_squared(velocities[ANGULAR_B]));
    let squared_angles = min(squared_spins, vec2(tick.max_spin * tick.max_spin)) * (tick.substep * tick.substep);
    let levers = vec2(length(equality.lever_a), length(equality.lever_b));
    return max(length(equality.errors[LINEAR_ROWS]) - 2.0 * dot(squared_angles, levers), 0.0);
}

// What the arcs add to the rates of the linear rows, on average through a substep. A spin counts only up to the cap.
fn arc_rates(equality: EqualityRows, velocities: PairVector) -> vec3f {
    let a = clamp_length(velocities[ANGULAR_A], tick.max_spin);
    let b = clamp_length(velocities[ANGULAR_B], tick.max_spin);
    let acceleration = cross(b, cross(b, equality.lever_b)) - cross(a, cross(a, equality.lever_a));
    return (0.5 * tick.substep * acceleration) * equality.directions;
}

// `gap` is the `open_gap`. `bias_rate` and `impulse_scale` are the spring's factors of the error and of the accumulated
// impulse.
fn recovery_of(
    context: JointContext,
    mass: EffectiveMass,
    accumulated: RowValues,
    gap: f32,
    bias_rate: f32,
    impulse_scale: f32,
) -> Recovery {
    let errors = context.equality.errors;
    let open_fraction = gap / max(length(errors[LINEAR_ROWS]), TINY);
    let rates = RowValues(errors[LINEAR_ROWS] * open_fraction, errors[ANGULAR_ROWS]) * bias_rate;
    let row_impulses = impulses_for_rates(mass, rates);
    // This is the part of the error that the load explains. It is left out, or the bound on speed would also limit the
    // load that the joint can bear.
    let sag_fraction = saturate(-impulse_scale * row_dot(accumulated, rates) / max(row_dot(row_impulses, rates), TINY));
    let velocities = velocity_change(context.inverse_masses, body_impulses(context.equality, row_impulses));
    let body_ratio = recovery_ratio(velocities, context.caps);
    let anchor_ratio = gap * bias_rate / recovery_speed(tick.max_speed);
    return Recovery(row_impulses * (1.0 - sag_fraction), max(body_ratio, anchor_ratio) * (1.0 - sag_fraction));
}
