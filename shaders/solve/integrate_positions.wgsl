// One invocation per active body, between the two passes of a substep. Moves the body by one substep, and lets its
// pseudo-velocity fade.
//
// Reads the body's motion and delta rotation, and writes both. The delta rotation goes to the other side of its
// ping-pong pair. The body's pose itself does not change until the substeps are over.
#import common/counts
#import common/for_each
#import common/tick
#import solve/pseudo_velocity
#import types/body
#import types/scratch

#column read listed_bodies: u32
#column read_write motions: Motion
#column read free_velocities: FreeVelocity
#column read_write delta_rotations: DeltaRotation

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// The velocity that a body moves at through this substep. Its stored velocity is left as it is, because the next
// substep's warm start works out the constraints' effect from the stored velocity.
fn travel_velocity(slot: u32, motion: Motion) -> vec3f {
    var velocity = motion.linear;
    if has(motion.pseudo_velocity, PSEUDO_SUSTAINED) {
        // Rounding can leave a pseudo-velocity a little too long.
        velocity += clamp_length(unpacked_pseudo_velocity(motion.pseudo_velocity), tick.push_speed);
    }
    // The constraints have changed the velocity since it was last capped. No dynamic body may travel faster than the
    // world's cap. A kinematic body is not slowed, since its own cap is huge.
    if length_squared(velocity) > tick.max_speed * tick.max_speed {
        velocity = clamp_length(velocity, max(free_velocities_max_speed(slot), tick.max_speed));
    }
    return select(velocity, clamp_length(velocity, motion.speed_limit), motion.speed_limit > 0.0);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let motion = motions_at(slot);
    let rotation_vector = tick.substep * motion.angular;
    let before = delta_rotations_at(slot).change;
    let after = normalize(compose(rotation_by(rotation_vector), before + IDENTITY)) - IDENTITY;
    set_motions_delta_position(slot, motion.delta_position + tick.substep * travel_velocity(slot, motion));
    if motion.pseudo_velocity != 0u {
        set_motions_pseudo_velocity(slot, faded_pseudo_velocity(motion.pseudo_velocity));
    }
    set_motions_delta_angle(slot, motion.delta_angle + rotation_vector);
    // A body that does not turn is written too, so that both sides of the ping-pong pair hold its value.
    let has_turned = any(rotation_vector != vec3(0.0)) && is_finite(after.xyz);
    set_delta_rotations(slot, DeltaRotation(select(before, after, has_turned)));
}
