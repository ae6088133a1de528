// The `solve_row` of `solve/contact_pass` for the passes after the last substep. It makes the points that were hit
// rebound, going by the row's restitution, and by its bodies as they are now and as the tick began.
//
// A point was hit if it began the tick closing faster than `tick.bounce_speed`, and now touches. Newton's rule gives it
// the rigid constraint
//   s_i >= e sqrt(s_start^2 + 2 a (C_now - C_start))
// where s is the normal velocity, e the restitution, C the separation, and a the relative acceleration along the
// normal. The root is the speed at the moment of impact. Without the second term it would leave out the fall across the
// gap, and each bounce would lose that energy. `solve/energy` then scales the rebound down if it would create energy.
#import solve/contact_pass
#import solve/energy
#import solve/normal

const RESTITUTION_ITERATIONS: u32 = 4u;

fn takes_row(row: ContactRow) -> bool {
    return true;
}

fn solve_row(contact: ptr<function, Contact>, index: u32, row: ContactRow, splits: vec2f, mass_ratio: f32) -> Impulses {
    let slot_a = slot_of(body_a_of(row));
    let slot_b = slot_of(body_b_of(row));
    let a = start_states_at(slot_a);
    let b = start_states_at(slot_b);
    // A contact with a spring has no restitution.
    let restitution = max(extras_rebound(index), 0.0);
    var accumulated = impulses_at(index);
    let start_velocities = normal_velocities(*contact, a.linear, a.angular, b.linear, b.angular);
    let separations = current_separations(row, *contact, travel_of(body_a_of(row)), travel_of(body_b_of(row)));
    let was_hit = (start_velocities < vec4(-tick.bounce_speed)) & (separations < vec4(tick.slop));
    if restitution == 0.0 || accumulated.total == 0.0 || !any(was_hit) {
        return accumulated;
    }

    let acceleration = dot(free_velocities_acceleration(slot_b) - free_velocities_acceleration(slot_a), row.normal);
    let gained_in_fall = 2.0 * acceleration * (separations - row.separations);
    let rebound_speeds = restitution * sqrt(max(start_velocities * start_velocities + gained_in_fall, vec4(0.0)));
    // A point that was not hit may close its gap, and no more.
    let bias = select(max(separations, vec4(0.0)) / tick.substep, -rebound_speeds, was_hit);
    let targets = NormalTargets(bias, vec4(0.0), 0.0, FAR);
    var bounced = *contact;
    let full_change = solve_normal(&bounced, targets, accumulated.normal, RESTITUTION_ITERATIONS) - accumulated.normal;

    let change = full_change * affordable_rebound(row, *contact, bounced, accumulated.total);
    apply_impulse(contact, row.normal * sum4(change), patch_moment(*contact, change));
    accumulated.normal += change;
    accumulated.total += sum4(change);
    return accumulated;
}
