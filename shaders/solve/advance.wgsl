// The two steps of a substep that act on one body at a time.
#import constraint/bodies
#import solve/free_velocity
#import solve/pseudo_velocity

// Begins a substep: applies forces and damping, and warm starts the body. It also updates the body's free velocity,
// which is the velocity that it would have without the substep's constraints.
//
// Rows and inertias are fixed through a tick. Applying every accumulated impulse again would therefore change a body's
// velocity by exactly what the constraints changed it by in the last substep. Adding that difference here replaces a
// warm-start pass over all the colours:
//   v' = free velocity of this substep + (v - free velocity of the last substep)
//
// `from_particles` is what particles have done to the body since the last substep. That is no constraint's work, and
// must not be repeated.
fn integrate_velocity(body: u32, from_particles: Twist) {
    let slot = slot_of(body);
    let free = free_velocities_at(slot);
    let velocity = velocity_of(body);
    let last = Twist(free.linear + from_particles.linear, free.angular + from_particles.angular);
    var unconstrained = apply_forces(free, velocity);
    if TUMBLES && has_gyroscopic_torque(free) {
        let rotation = compose(delta_rotation_of(body) + IDENTITY, start_states_rotation(slot));
        // The first substep does not know what the constraints will do, so the others make up for it.
        let weight = 0.5 * f32(tick.substeps) / f32(max(tick.substeps, 2u) - 1u);
        let expected = weight * (velocity.angular - last.angular);
        unconstrained.angular = apply_gyroscopic_torque(unconstrained.angular, expected, rotation, dynamics_at(slot));
    }
    set_free_velocities_linear(slot, unconstrained.linear);
    set_free_velocities_angular(slot, unconstrained.angular);
    let linear = unconstrained.linear + (velocity.linear - last.linear);
    store_velocity(body, Twist(linear, unconstrained.angular + (velocity.angular - last.angular)));
}

// The velocity that a body moves at through this substep. Its stored velocity is left as it is, because the next
// substep's warm start works out the constraints' effect from the stored velocity.
fn travel_velocity(body: u32, linear: vec3f, pseudo_velocity: u32) -> vec3f {
    var velocity = linear;
    if has(pseudo_velocity, PSEUDO_SUSTAINED) {
        // Rounding can leave a pseudo-velocity a little too long.
        velocity += clamp_length(unpacked_pseudo_velocity(pseudo_velocity), tick.push_speed);
    }
    let limit = speed_limit_of(body);
    // The constraints have changed the velocity since it was last capped. No dynamic body may travel faster than the
    // world's cap. A kinematic body is not slowed, since its own cap is huge.
    if length_squared(velocity) > tick.max_speed * tick.max_speed {
        velocity = clamp_length(velocity, max(free_velocities_max_speed(slot_of(body)), tick.max_speed));
    }
    return select(velocity, clamp_length(velocity, limit), limit > 0.0);
}

// Comes between the two passes of a substep. Moves the body by one substep, and lets its pseudo-velocity fade. The
// body's pose itself does not change until the substeps are over.
fn integrate_position(body: u32) {
    let velocity = velocity_of(body);
    let travel = travel_of(body);
    let rotation_vector = tick.substep * velocity.angular;
    let before = delta_rotation_of(body);
    let after = normalize(compose(rotation_by(rotation_vector), before + IDENTITY)) - IDENTITY;
    let has_turned = any(rotation_vector != vec3(0.0)) && is_finite(after.xyz);
    // A body that does not turn is stored too, so that both sides of the ping-pong pair hold its rotation.
    store_displacement(body, Displacement(
        travel.linear + tick.substep * travel_velocity(body, velocity.linear, travel.pseudo_velocity),
        travel.angular + rotation_vector,
        select(before, after, has_turned),
    ));
    if travel.pseudo_velocity != 0u {
        store_pseudo_velocity(body, faded_pseudo_velocity(travel.pseudo_velocity));
    }
}
