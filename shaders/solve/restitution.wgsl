// The passes after the last substep, which give a point that was hit its rebound, as far as the energy allows.
#import solve/energy
#import solve/rows

const BOUNCE_SWEEPS: u32 = 4u;

fn apply(c: ptr<function, Contact>, index: u32, row: Row, split: vec2f, stiffness: f32) -> Impulses {
    let a = start_states_at(body_a_of(row));
    let b = start_states_at(row.body_b);
    let restitution = extras_restitution(index);
    var held = impulses_at(index);
    let speeds = normal_velocities(*c, a.linear, a.angular, b.linear, b.angular);
    let separations = separations_now(row, *c, travel_of(body_a_of(row)), travel_of(row.body_b));
    let was_hit = (speeds < vec4(-tick.bounce_speed)) & (separations < vec4(tick.slop));
    if restitution == 0.0 || held.total == 0.0 || !any(was_hit) {
        return held;
    }
    // The speed at the start of the tick leaves out the fall across the gap, and each bounce would lose that energy.
    let gained = 2.0 * dot(free_velocities_acceleration(row.body_b) - free_velocities_acceleration(body_a_of(row)), row.normal) * (separations - row.separations);
    let rebounds = restitution * sqrt(max(speeds * speeds + gained, vec4(0.0)));
    let bias = select(max(separations, vec4(0.0)) / tick.substep, -rebounds, was_hit);
    var bounced = *c;
    let wanted = solve_points(&bounced, Goal(bias, vec4(0.0), FAR), held.normal, BOUNCE_SWEEPS) - held.normal;

    let change = wanted * affordable_part(row, *c, bounced, held.total);
    push(c, row.normal * sum4(change), local_pair_of(*c, change));
    held.normal += change;
    held.total += sum4(change);
    return held;
}
