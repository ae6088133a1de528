// The two passes of a substep, as for contacts. A joint's lock is solved first, and then its freedoms.
#import joints/axes
#import joints/recovery

#column read free_velocities: FreeVelocity

// The impulses that a soft lock wants, cut down to its own cap on force and to what its bodies can take.
fn bounded_spring(s: Subject, p: Progress, wanted: Rows) -> Rows {
    let rows = Rows(clamp_length(wanted[0], s.joint.max_force * tick.substep), wanted[1]);
    let impulses = lock_impulses(s.lock, rows);
    let given = respond(s.masses, impulses);
    let without = p.velocities - respond(s.masses, lock_impulses(s.lock, p.held));
    let of_caps = most_within_caps(given, without, s.caps);
    let of_tension = most_within_tension(s.lock, impulses, s.least_inertias, recovery_ratio(given, s.caps));
    return rows * min(min(of_caps, of_tension), 1.0);
}

// What is rigid relaxes in the second pass. A real spring keeps its impulse. `gap` is the lock's `open_gap`.
fn solve_lock(s: Subject, factors: Factors, start: Progress, gap: f32) -> Progress {
    var p = start;
    let is_soft = JOINT_EXTRAS & (s.joint.frequency > 0.0);
    var spring = holding_spring(s.stiffness);
    if is_soft {
        spring = scaled_spring(tuned_spring(s.joint.frequency, s.joint.damping_ratio), 1.0 / s.stiffness);
    }
    let softness = 1.0 / (1.0 + spring.damping);
    let weights = select(vec3(0.0, f32(!is_soft), 0.0), vec3(spring.stiffness, spring.damping, 1.0) * softness, is_pushing());
    var change = (impulses_for(factors, s.lock.errors * weights.x + lock_rates(s.lock, p.velocities) * weights.y) + p.held * weights.z) * -1.0;
    if is_pushing() & !is_soft {
        let recovery = recovery_of(s, factors, p.held, gap, weights.x, weights.z);
        change += recovery.impulses * (1.0 - 1.0 / max(recovery.ratio, 1.0));
        p.is_recovering = recovery.ratio > RECOVERING_SHARE;
    }
    if is_pushing() & is_soft {
        change = bounded_spring(s, p, p.held + change) - p.held;
    }
    return pushed(p, s.masses, lock_impulses(s.lock, change), change);
}

// The spin that lent inertia tries to keep: the one that the substep began with. While the joint recovers it is none, so
// the inertia damps the thrashing that a large error sets off.
fn reference_spin(body: u32, p: Progress) -> vec3f {
    return free_velocities_angular(body) * f32(!p.is_recovering);
}

fn apply(subject: Subject, start: Progress) -> Progress {
    var s = subject;
    var p = start;
    // The second pass takes back the velocity that closed an error. A joint that is recovering has turned far since it
    // gave that velocity, and would leave the part that now lies along its freedoms. So it catches up in that pass too.
    let catches_up = (is_pushing() | p.is_recovering) & (s.slot != ROW_SLOT);

    let gap = open_gap(s.lock, p.velocities);
    let needed = inertias_needed(s.lock, p.applied, freedom_torques(s)) + inertias_to_close(s.lock, s.masses, gap);
    let lent = clamp(needed - LENDING_THRESHOLD * s.least_inertias, vec2(0.0), MOST_LENT_INERTIA * s.least_inertias);
    // Lent inertia resists any change from these spins. Catching up takes back what it has resisted with so far, so it
    // then counts from the start of the substep again.
    var spin_a = p.velocities[1];
    var spin_b = p.velocities[3];
    if lent.x > 0.0 {
        let share = share_with_inertia(lent.x, s.masses.angular_a);
        spin_a = select(spin_a, reference_spin(s.bodies.x, p), catches_up);
        p.velocities[1] = spin_a + share * (p.velocities[1] - spin_a);
        s.masses.angular_a = symmetric_product(share, s.masses.angular_a);
    }
    if lent.y > 0.0 {
        let share = share_with_inertia(lent.y, s.masses.angular_b);
        spin_b = select(spin_b, reference_spin(s.bodies.y, p), catches_up);
        p.velocities[3] = spin_b + share * (p.velocities[3] - spin_b);
        s.masses.angular_b = symmetric_product(share, s.masses.angular_b);
    }

    let factors = factors_of(s.lock, s.masses);
    if catches_up {
        p = caught_up(s, factors, p);
    }
    p = solve_lock(s, factors, p, gap);
    if JOINT_EXTRAS {
        p = solve_joint_axes(s, factors, p);
    }
    if JOINT_EXTRAS & !is_pushing() & is_finite(p.applied[2] + p.applied[3]) {
        set_joint_states_force(s.slot, joint_states_force(s.slot) + p.applied[2]);
        set_joint_states_torque(s.slot, joint_states_torque(s.slot) + (p.applied[3] - cross(s.stance.lever_b, p.applied[2])));
    }
    p.applied[1] -= lent.x * (p.velocities[1] - spin_a);
    p.applied[3] -= lent.y * (p.velocities[3] - spin_b);
    return p;
}
