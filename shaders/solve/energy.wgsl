// How much of a rebound two bodies can afford.
//
// Newton's rule, that each point parts as fast as it closed, keeps energy only if all the points strike at once and
// without friction. A tilted box strikes with one corner after another, and the rule can then give back more than the
// impact took. So a rebound may spend only what its bodies have lost since the tick began. That is read from the bodies
// and not from the row, so all the manifolds of a body draw on one account.
#import constraint/bodies
#import constraint/contact
#import types/body
#import types/contact

#column read dynamics: Dynamics
#column read start_states: StartState
#column read delta_rotations: DeltaRotation
#column read free_velocities: FreeVelocity

// With a part x of a rebound, bodies have gained the energy  slope * x + curvature * x^2 - lost.
struct Balance {
    lost: f32,
    slope: f32,
    curvature: f32,
}

// `now` and `bounced` are the body without the rebound and with all of it. Speeds are measured from `reference`.
fn balance_of(body: u32, now: Side, bounced: Side, reference: vec3f) -> Balance {
    let d = dynamics_at(body);
    let outset = start_states_at(body);
    let mass = select(0.0, 1.0 / max(d.inverse_mass, TINY), d.inverse_mass > 0.0);
    let moments = select(vec3(0.0), 1.0 / max(d.inverse_moments, vec3(TINY)), d.inverse_moments > vec3(0.0));

    // Spins are in the principal axes, which have turned since the tick began.
    let first_axes = compose(outset.rotation, d.principal_axes);
    let into_axes = conjugate(compose(delta_rotations_at(body).change + IDENTITY, first_axes));
    let first_spin = rotate(conjugate(first_axes), outset.angular);
    let spin = rotate(into_axes, now.angular);
    let added_spin = rotate(into_axes, bounced.angular - now.angular);

    let first_velocity = outset.linear - reference;
    let velocity = now.linear - reference;
    let added_velocity = bounced.linear - now.linear;

    let force_work = mass * dot(free_velocities_acceleration(body), motions_shift(body) - reference * tick.dt);
    let torque = moments * rotate(into_axes, free_velocities_angular_acceleration(body));
    let torque_work = dot(torque, rotate(into_axes, motions_turn(body)));
    let kinetic_loss = mass * dot(first_velocity - velocity, first_velocity + velocity) + dot(moments * (first_spin - spin), first_spin + spin);
    return Balance(
        0.5 * kinetic_loss + force_work + torque_work,
        mass * dot(velocity, added_velocity) + dot(moments * spin, added_spin),
        0.5 * (mass * length_squared(added_velocity) + dot(moments * added_spin, added_spin)),
    );
}

// The largest part of the way from `now` to `bounced`, up to one, that gains no energy. `total` is the normal impulse
// that the row has applied in this tick.
fn affordable_part(row: Row, now: Contact, bounced: Contact, total: f32) -> f32 {
    // Energy is measured in the frame of the contact on the heavier body. There a bat does no work on the ball, whether
    // it is kinematic or a motor drives it.
    let inverse_masses = vec2(inertias_at(body_a_of(row)).inverse_mass, inertias_at(row.body_b).inverse_mass);
    let is_b_heavier = inverse_masses.y < inverse_masses.x;
    let spin = select(now.a.angular, now.b.angular, is_b_heavier);
    let reference = select(now.a.linear, now.b.linear, is_b_heavier) + cross(spin, select(now.a.arm, now.b.arm, is_b_heavier));
    let a = balance_of(body_a_of(row), now.a, bounced.a, reference);
    let b = balance_of(row.body_b, now.b, bounced.b, reference);

    // In that frame the row can have sped the heavier body up only by a couple. Any further gain is a motor's doing.
    let patch_radius = sqrt(-least4(-(row.us * row.us + row.vs * row.vs)));
    let most_gained = total * (1.0 + row.friction) * patch_radius * length(spin);
    let least_lost = select(vec2(-most_gained, -FAR), vec2(-FAR, -most_gained), is_b_heavier);
    let lost = max(sum_where(max(vec2(a.lost, b.lost), least_lost), inverse_masses > vec2(0.0)), 0.0);

    let slope = a.slope + b.slope;
    let curvature = a.curvature + b.curvature;
    if slope + curvature <= lost {
        return 1.0;
    }
    return saturate((sqrt(slope * slope + 4.0 * curvature * lost) - slope) / max(2.0 * curvature, TINY));
}

fn sum_where(values: vec2f, counts: vec2<bool>) -> f32 {
    return select(0.0, values.x, counts.x) + select(0.0, values.y, counts.y);
}
