// The solve of one joint in the biased or the relax pass of a substep: first the equality rows, and then the axes. The
// kernel that imports this has one invocation per joint. It reads the joint and its bodies, and writes the bodies'
// velocities, and the joint's accumulated impulses and reported force.
//
// With C, J and K from `joints/equality_rows`, the accumulated impulse lambda changes by
//   biased pass    -(K^-1 (k C + c J V) + lambda) / (1 + c)      k and c are those of a `Spring`, per unit of mass
//   relax pass     -K^-1 J V                                     or not at all, if the joint is meant to be soft
//
// A spring that is given by its constants has k and c of its own, and in the biased pass the change
//   -(K + 1/c)^-1 (k C + c J V + lambda) / c
#import joints/axes
#import joints/recovery
#import joints/strength

#column read free_velocities: FreeVelocity

// This keeps the reciprocal of a spring's damping finite, and its square too.
const MIN_DAMPING: f32 = 1e-12;

// Cuts the impulses that a soft joint wants down to its own cap on force, and to what its bodies can take. A soft joint
// is a mouse joint, or a weld with a spring.
fn bounded_soft_impulses(context: JointContext, state: SolveState, wanted: RowValues) -> RowValues {
    let max_impulse = context.joint.max_force * tick.substep;
    let capped = RowValues(clamp_length(wanted[LINEAR_ROWS], max_impulse), wanted[ANGULAR_ROWS]);
    let on_bodies = body_impulses(context.equality, capped);
    let added_velocities = velocity_change(context.inverse_masses, on_bodies);
    let applied_so_far = body_impulses(context.equality, state.accumulated);
    let unsprung_velocities = state.velocities - velocity_change(context.inverse_masses, applied_so_far);
    let within_caps = max_impulse_within_caps(added_velocities, unsprung_velocities, context.caps);
    let ratio = recovery_ratio(added_velocities, context.caps);
    let within_tension = max_impulse_within_tension(context.equality, on_bodies, context.least_inertias, ratio);
    return capped * min(min(within_caps, within_tension), 1.0);
}

fn has_spring_constants(joint: Joint) -> bool {
    return JOINT_EXTRAS && has(joint.options, JOINT_HAS_CONSTANTS);
}

// The spring of a joint that `has_spring_constants`. It has no one frequency, and so looks a whole substep ahead.
fn given_spring(joint: Joint) -> Spring {
    let spring = implicit_spring(joint.spring.x, joint.spring.y, FAR);
    return Spring(spring.stiffness, max(spring.damping, MIN_DAMPING));
}

// `gap` is the joint's `open_gap`.
fn solve_equality_rows(context: JointContext, mass: EffectiveMass, before: SolveState, gap: f32) -> SolveState {
    var state = before;
    let is_soft = JOINT_EXTRAS & has(context.joint.options, JOINT_SOFT);
    var spring = constraint_spring(context.mass_ratio);
    if is_soft {
        let own_spring = tuned_spring(context.joint.spring.x, context.joint.spring.y);
        spring = scaled_spring(own_spring, 1.0 / context.mass_ratio);
    }

    // These are the factors of C, J V and lambda in the two formulas at the top of this file.
    var biased_factors = vec3(spring.stiffness, spring.damping, 1.0) * (1.0 / (1.0 + spring.damping));
    var softness = 0.0;
    if has_spring_constants(context.joint) & is_biased_pass() {
        spring = given_spring(context.joint);
        softness = 1.0 / spring.damping;
        biased_factors = vec3(spring.stiffness * softness, 1.0, 0.0);
    }
    let relax_factors = vec3(0.0, f32(!is_soft), 0.0);
    let factors = select(relax_factors, biased_factors, is_biased_pass());
    let bias_rate = factors.x;
    let mass_scale = factors.y;
    let impulse_scale = factors.z;

    var rates = context.equality.errors * bias_rate + row_rates(context.equality, state.velocities) * mass_scale;
    if JOINT_EXTRAS {
        rates += state.accumulated * softness;
    }
    if JOINT_EXTRAS {
        rates[LINEAR_ROWS] += arc_rates(context.equality, state.velocities) * (mass_scale * f32(is_biased_pass()));
    }
    var change = (impulses_for_rates(mass, rates) + state.accumulated * impulse_scale) * -1.0;
    if is_biased_pass() & !is_soft {
        // Whatever part of the bias would make the joint recover too fast is taken back.
        let recovery = recovery_of(context, mass, state.accumulated, gap, bias_rate, impulse_scale);
        change += recovery.row_impulses * (1.0 - 1.0 / max(recovery.ratio, 1.0));
        state.is_recovering = recovery.ratio > RECOVERING_THRESHOLD;
    }
    if is_biased_pass() & is_soft {
        change = bounded_soft_impulses(context, state, state.accumulated + change) - state.accumulated;
    }
    return with_impulses(state, context.inverse_masses, body_impulses(context.equality, change), change);
}

// The spin that added inertia resists any change from, which is the body's as the pass found it.
//
// Relinearising takes back the impulse that the inertia has resisted with so far, so the change then counts from the
// spin that the substep began with. While the joint recovers that is zero instead, so that the inertia damps the
// thrashing that a large error sets off.
fn resisted_spin(body: u32, relinearizes: bool, was_recovering: bool) -> vec3f {
    let at_start = free_velocities_angular(slot_of(body)) * f32(!was_recovering);
    return select(velocity_of(body).angular, at_start, relinearizes);
}

// Scales all that a joint has applied in this substep down to what it can bear.
fn within_strength(context: JointContext, state: SolveState) -> SolveState {
    let linear = state.applied[LINEAR_B];
    let about_anchor = state.applied[ANGULAR_B] - cross(context.pose.lever_b, linear);
    let fraction = bearable_fraction(context.slot, linear, about_anchor);
    if fraction == 1.0 {
        return state;
    }
    for (var axis = 0u; axis < JOINT_AXES; axis++) {
        let accumulated = joint_states_axis_impulses_at(context.slot, axis);
        set_joint_states_axis_impulses_at(context.slot, axis, accumulated * fraction);
    }
    let velocities = state.velocities + velocity_change(context.inverse_masses, state.applied * (fraction - 1.0));
    return SolveState(velocities, state.applied * fraction, state.accumulated * fraction, state.is_recovering);
}

fn solve_joint(loaded: JointContext, before: SolveState) -> SolveState {
    // A joint that has yielded only takes back what the substep's warm start has repeated.
    if JOINT_EXTRAS && has(joint_states_flags(loaded.slot), JOINT_YIELDED) {
        return with_impulses(before, loaded.inverse_masses, before.applied * -1.0, before.accumulated * -1.0);
    }
    var context = loaded;
    var state = before;
    // The relax pass takes back the velocity that closed an error. A joint that is recovering has turned far since it
    // gave that velocity, and would leave the part that now lies along its free axes. So it relinearises in that pass
    // too. The test of the slot is always true. It keeps the branch from depending on a uniform alone, which would make
    // lavapipe optimise the kernel again at each dispatch.
    let relinearizes = (is_biased_pass() | state.is_recovering) & (context.slot != ROW_SLOT);

    // See `joints/tension` for the inertia that is added to each body.
    let gap = open_gap(context.equality, state.velocities);
    let needed = inertias_for_load(context.equality, state.applied, axis_torques(context))
        + inertias_for_gap(context.equality, context.inverse_masses, gap);
    let own = context.least_inertias;
    let added = clamp(needed - ADDED_INERTIA_THRESHOLD * own, vec2(0.0), MAX_ADDED_INERTIA * own);

    if added.x > 0.0 {
        let scale = added_inertia_scale(added.x, context.inverse_masses.angular_a);
        let spin_a = resisted_spin(context.bodies.x, relinearizes, before.is_recovering);
        state.velocities[ANGULAR_A] = spin_a + scale * (state.velocities[ANGULAR_A] - spin_a);
        context.inverse_masses.angular_a = symmetric_product(scale, context.inverse_masses.angular_a);
    }
    if added.y > 0.0 {
        let scale = added_inertia_scale(added.y, context.inverse_masses.angular_b);
        let spin_b = resisted_spin(context.bodies.y, relinearizes, before.is_recovering);
        state.velocities[ANGULAR_B] = spin_b + scale * (state.velocities[ANGULAR_B] - spin_b);
        context.inverse_masses.angular_b = symmetric_product(scale, context.inverse_masses.angular_b);
    }

    let softness = select(0.0, 1.0 / given_spring(context.joint).damping, has_spring_constants(context.joint));
    let mass = effective_mass_of(context.equality, context.inverse_masses, softness);
    if relinearizes {
        state = relinearized(context, mass, state);
    }
    state = solve_equality_rows(context, mass, state, gap);
    if JOINT_EXTRAS {
        state = within_strength(context, solve_axes(context, mass, state));
    }

    // The report sums what the joint has applied to body b in each substep, with the torque taken about the anchor.
    let linear_on_b = state.applied[LINEAR_B];
    let angular_on_b = state.applied[ANGULAR_B];
    if JOINT_EXTRAS & !is_biased_pass() & is_finite(linear_on_b + angular_on_b) {
        add_to_load(context.slot, linear_on_b, angular_on_b - cross(context.pose.lever_b, linear_on_b));
    }

    // The part of the angular impulse that went into the added inertia never reached the real body. The spins are
    // read again, since to hold them through the solve would make the kernel spill registers.
    if added.x > 0.0 {
        let spin_a = resisted_spin(context.bodies.x, relinearizes, before.is_recovering);
        state.applied[ANGULAR_A] -= added.x * (state.velocities[ANGULAR_A] - spin_a);
    }
    if added.y > 0.0 {
        let spin_b = resisted_spin(context.bodies.y, relinearizes, before.is_recovering);
        state.applied[ANGULAR_B] -= added.y * (state.velocities[ANGULAR_B] - spin_b);
    }
    return state;
}
