// What a pass does to a joint, apart from solving it. `solve_joint_row` loads the joint and its two bodies, warm starts
// it or calls the `solve_joint` of `joints/iterate`, and stores the results.
//
// Unlike a contact, a joint is linearised afresh in every substep, or a chain under tension would whip. But
// `solve/advance` warm starts a body by repeating the last substep's impulses, along the old Jacobians. So a joint
// remembers what it has applied to each body. `relinearized` works out what its accumulated impulses come to along the
// new Jacobians, and applies the difference.
//
// JOINT_EXTRAS is off in a world whose joints are all plain ball joints: unbreakable, with no limit, spring or drive.
// Such a joint has no axes, no angular rows and no frames. All that it hands from pass to pass is in `pulls`, which has
// the impulses of each joint at the index of its row.
#import joints/equality_rows
#import joints/row_access
#import joints/tension

#column read_write pulls: JointImpulses

// What a pass reads about a joint.
struct JointContext {
    slot: u32,
    // The handles of bodies a and b. If body a is the world, body b stands in for it, so both are safe to load.
    bodies: vec2u,
    joint: Joint,
    frames: JointFrames,
    pose: JointPose,
    equality: EqualityRows,
    inverse_masses: InverseMasses,
    // The least moment of inertia of each body, without any inertia that the joint adds.
    least_inertias: vec2f,
    // See `split_mass_ratio`.
    mass_ratio: f32,
    // The caps on the speed and the spin of body a, then on those of body b.
    caps: vec4f,
}

// What a pass changes.
struct SolveState {
    velocities: PairVector,
    // All that the joint has applied to its bodies in this substep, including the warm start.
    applied: PairVector,
    // The accumulated impulses of the equality rows, apart from their reactions to the axes.
    accumulated: RowValues,
    // Whether the joint is taking out a large error: see `joints/caps`.
    is_recovering: bool,
}

// Applies impulses to the bodies, and adds `row_impulses` to the accumulated impulses of the equality rows.
fn with_impulses(
    state: SolveState,
    inverse_masses: InverseMasses,
    on_bodies: PairVector,
    row_impulses: RowValues,
) -> SolveState {
    return SolveState(
        state.velocities + velocity_change(inverse_masses, on_bodies),
        state.applied + on_bodies,
        state.accumulated + row_impulses,
        state.is_recovering,
    );
}

// Makes what the joint has applied equal to its accumulated impulses along its current Jacobians.
fn relinearized(context: JointContext, mass: EffectiveMass, state: SolveState) -> SolveState {
    var wanted = body_impulses(context.equality, state.accumulated);
    if JOINT_EXTRAS {
        var axis = 0u;
        loop {
            let jacobian = coordinate_of(context.joint, context.frames, context.pose, axis).jacobian;
            let unit_impulses = with_reaction(context.equality, mass, context.inverse_masses, jacobian);
            wanted += unit_impulses * sum4(joint_states_axis_impulses_at(context.slot, axis));
            axis++;
            if axis >= context.joint.axis_count {
                break;
            }
        }
    }
    return with_impulses(state, context.inverse_masses, wanted - state.applied, RowValues());
}

// The first substep applies the last tick's accumulated impulses along the joint's current Jacobians.
fn warm_start_joint(context: JointContext, state: SolveState) -> SolveState {
    let nothing_applied = SolveState(state.velocities, PairVector(), state.accumulated, false);
    return relinearized(context, effective_mass_of(context.equality, context.inverse_masses, 0.0), nothing_applied);
}

fn solve_joint_row(index: u32) {
    let row = joint_rows_at(index);
    let slot = row.tag & ROW_SLOT;
    // A plain ball joint uses neither of these, so the compiler drops the loads.
    let joint = joints_at(slot);
    let frames = joint_frames_at(slot);
    let a = inertia_or_zero(row.body_a);
    let b = inertia_of(row.body_b);
    let handles = vec2(select(row.body_a, row.body_b, row.body_a == NONE), row.body_b);
    let splits = vec2(
        mass_split(handles.x, a.inverse_mass, b.inverse_mass),
        mass_split(handles.y, b.inverse_mass, a.inverse_mass),
    );
    let inverse_masses = InverseMasses(
        linear_response(a) * splits.x, angular_response(a) * splits.x,
        linear_response(b) * splits.y, angular_response(b) * splits.y,
    );
    let pose = joint_pose(joint.kind, row, frames, displacement_or_zero(row.body_a), displacement_of(row.body_b));
    let stored = pulls_at(index);
    let context = JointContext(
        slot,
        handles,
        joint,
        frames,
        pose,
        equality_rows_of(pose, joint.locks),
        inverse_masses,
        least_inertias(inverse_masses),
        split_mass_ratio(vec2(a.inverse_mass, b.inverse_mass), splits),
        vec4(stored.max_speed_a, frames.max_spin_a, stored.max_speed_b, frames.max_spin_b),
    );

    let before_a = velocity_or_zero(row.body_a);
    let before_b = velocity_of(row.body_b);
    // A plain ball joint's rows lie along the world's axes, so its accumulated impulse is what it has applied.
    var state = SolveState(
        PairVector(before_a.linear, before_a.angular, before_b.linear, before_b.angular),
        PairVector(-stored.linear, stored.moment_a, stored.linear, stored.moment_b),
        RowValues(stored.linear, vec3(0.0)),
        stored.is_recovering == 1u,
    );
    if JOINT_EXTRAS {
        state.applied[LINEAR_A] = joint_states_applied_a(slot);
        state.applied[LINEAR_B] = joint_states_applied_b(slot);
        state.accumulated[ANGULAR_ROWS] = joint_states_angular(slot);
    }
    if is_warm_start() {
        state = warm_start_joint(context, state);
    } else {
        state = solve_joint(context, state);
    }

    let after = state.velocities;
    if !is_finite(after[LINEAR_A] + after[ANGULAR_A] + after[LINEAR_B] + after[ANGULAR_B]) {
        // The joint forgets its impulses and leaves its bodies alone, so that the fault does not spread.
        state = SolveState();
        if JOINT_EXTRAS {
            set_joint_states_axis_impulses(slot, array<vec4f, JOINT_AXES>());
        }
    } else {
        if has(row.tag, ROW_A_DYNAMIC) {
            commit_velocity(handles.x, Twist(after[LINEAR_A], after[ANGULAR_A]), splits.x);
        }
        if has(row.tag, ROW_B_DYNAMIC) {
            commit_velocity(handles.y, Twist(after[LINEAR_B], after[ANGULAR_B]), splits.y);
        }
    }
    set_pulls(index, JointImpulses(
        state.accumulated[LINEAR_ROWS], u32(state.is_recovering),
        state.applied[ANGULAR_A], stored.max_speed_a,
        state.applied[ANGULAR_B], stored.max_speed_b,
    ));
    if JOINT_EXTRAS {
        set_joint_states_applied_a(slot, state.applied[LINEAR_A]);
        set_joint_states_applied_b(slot, state.applied[LINEAR_B]);
        set_joint_states_angular(slot, state.accumulated[ANGULAR_ROWS]);
    }
    // `joints/sum_force` does this for the joints that a kernel takes through one pass at a time.
    if WHOLE_TICK && !JOINT_EXTRAS && is_relax_pass() {
        let earlier_total = select(joint_states_force(slot), vec3(0.0), substeps_moved == 1u);
        set_joint_states_force(slot, earlier_total + state.accumulated[LINEAR_ROWS]);
    }
}
