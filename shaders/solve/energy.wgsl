// Limits a rebound to the energy that its two bodies have lost.
//
// Newton's rule conserves energy only if all the points strike at once and without friction. A tilted box strikes with
// one corner after another, and the rule can then give back more than the impact took. So a rebound is scaled by the
// largest x in [0, 1] for which the bodies gain no energy over the tick:
//   slope x + curvature x^2 <= lost
// Here `lost` is the kinetic energy that they have lost since the tick began, plus the work that forces have done on
// them, and the left side is the kinetic energy that the fraction x of the rebound adds. The loss is read from the
// bodies and not from the row, so all the manifolds of a body share one budget.
#import solve/contact_pass

#column read dynamics: Dynamics
#column read delta_rotations: DeltaRotation
#column read free_velocities: FreeVelocity

// One body's terms of the inequality above.
struct EnergyBudget {
    lost: f32,
    slope: f32,
    curvature: f32,
}

// `now` is the body without the rebound, and `bounced` is the body with all of it. Velocities are measured in a frame
// that moves at `frame_velocity`.
fn energy_budget(body: u32, now: ContactBody, bounced: ContactBody, frame_velocity: vec3f) -> EnergyBudget {
    let slot = slot_of(body);
    let properties = dynamics_at(slot);
    let start = start_states_at(slot);
    let inverse_moments = properties.inverse_moments;
    let mass = select(0.0, 1.0 / max(properties.inverse_mass, TINY), properties.inverse_mass > 0.0);
    let moments = select(vec3(0.0), 1.0 / max(inverse_moments, vec3(TINY)), inverse_moments > vec3(0.0));

    // Spins are measured along the principal axes, which have turned since the tick began.
    let start_axes = compose(start.rotation, properties.principal_axes);
    let into_axes = conjugate(compose(delta_rotations_at(slot).change + IDENTITY, start_axes));
    let start_spin = rotate(conjugate(start_axes), start.angular);
    let spin = rotate(into_axes, now.angular);
    let added_spin = rotate(into_axes, bounced.angular - now.angular);

    let start_velocity = start.linear - frame_velocity;
    let velocity = now.linear - frame_velocity;
    let added_velocity = bounced.linear - now.linear;

    let travel = travel_of(body).linear - frame_velocity * tick.dt;
    let force_work = mass * dot(free_velocities_acceleration(slot), travel);
    let torque = moments * rotate(into_axes, free_velocities_angular_acceleration(slot));
    let torque_work = dot(torque, rotate(into_axes, travel_of(body).angular));
    let twice_kinetic_loss = mass * dot(start_velocity - velocity, start_velocity + velocity)
        + dot(moments * (start_spin - spin), start_spin + spin);
    return EnergyBudget(
        0.5 * twice_kinetic_loss + force_work + torque_work,
        mass * dot(velocity, added_velocity) + dot(moments * spin, added_spin),
        0.5 * (mass * length_squared(added_velocity) + dot(moments * added_spin, added_spin)),
    );
}

fn sum_where(values: vec2f, is_counted: vec2<bool>) -> f32 {
    return select(0.0, values.x, is_counted.x) + select(0.0, values.y, is_counted.y);
}

// The fraction x of the way from `now` to `bounced`. `total_impulse` is the normal impulse that the row has applied in
// this tick.
fn affordable_rebound(row: ContactRow, now: Contact, bounced: Contact, total_impulse: f32) -> f32 {
    // Energy is measured in the frame of the contact point on the heavier body. In that frame a bat does no work on the
    // ball, whether the bat is kinematic or a motor drives it.
    let inverse_masses = vec2(inertia_of(body_a_of(row)).inverse_mass, inertia_of(body_b_of(row)).inverse_mass);
    let is_b_heavier = inverse_masses.y < inverse_masses.x;
    let heavy_spin = select(now.a.angular, now.b.angular, is_b_heavier);
    let heavy_arm = select(now.a.arm, now.b.arm, is_b_heavier);
    let frame_velocity = select(now.a.linear, now.b.linear, is_b_heavier) + cross(heavy_spin, heavy_arm);
    let a = energy_budget(body_a_of(row), now.a, bounced.a, frame_velocity);
    let b = energy_budget(body_b_of(row), now.b, bounced.b, frame_velocity);

    // In that frame the row can have given the heavier body energy only by a moment about the contact point. Any
    // further gain is a motor's doing, and is not charged to the rebound.
    let max_gain = total_impulse * (1.0 + row.friction) * patch_radius(row) * length(heavy_spin);
    let min_losses = select(vec2(-max_gain, -FAR), vec2(-FAR, -max_gain), is_b_heavier);
    let lost = max(sum_where(max(vec2(a.lost, b.lost), min_losses), inverse_masses > vec2(0.0)), 0.0);

    let slope = a.slope + b.slope;
    let curvature = a.curvature + b.curvature;
    if slope + curvature <= lost {
        return 1.0;
    }
    return saturate((sqrt(slope * slope + 4.0 * curvature * lost) - slope) / max(2.0 * curvature, TINY));
}
