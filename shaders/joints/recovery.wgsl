// How fast a rigid lock would take its errors out, so that it can be held to the speeds of joints/caps.
#import joints/caps
#import joints/rows

struct Recovery {
    // With these the lock's spring answers the errors that may be taken out slowly.
    impulses: Rows,
    // How fast they would take them out, as a multiple of the fastest that is allowed.
    ratio: f32,
}

fn row_work(impulses: Rows, rates: Rows) -> f32 {
    return dot(impulses[0], rates[0]) + dot(impulses[1], rates[1]);
}

// The lock's gap, less what turning alone keeps open. Bodies move in straight lines within a substep, and anchors in
// arcs. That opens half the lever times the squared turn in each substep, of which the spring closes about a quarter.
fn open_gap(lock: Lock, velocities: Sides) -> f32 {
    let spins = vec2(length_squared(velocities[1]), length_squared(velocities[3]));
    let turns = min(spins, vec2(tick.max_spin * tick.max_spin)) * (tick.substep * tick.substep);
    return max(length(lock.errors[0]) - 2.0 * dot(turns, vec2(length(lock.lever_a), length(lock.lever_b))), 0.0);
}

// `gap` is the open one. The sag under the lock's load is left out as well, or the bound would be one on force.
fn recovery_of(s: Subject, factors: Factors, held: Rows, gap: f32, bias_rate: f32, softness: f32) -> Recovery {
    let errors = s.lock.errors;
    let open_share = gap / max(length(errors[0]), TINY);
    let rates = Rows(errors[0] * open_share, errors[1]) * bias_rate;
    let impulses = impulses_for(factors, rates);
    let sag_share = saturate(-softness * row_work(held, rates) / max(row_work(impulses, rates), TINY));
    let of_bodies = recovery_ratio(respond(s.masses, lock_impulses(s.lock, impulses)), s.caps);
    let of_anchors = gap * bias_rate / recovery_speed(tick.max_speed);
    return Recovery(impulses * (1.0 - sag_share), max(of_bodies, of_anchors) * (1.0 - sag_share));
}
