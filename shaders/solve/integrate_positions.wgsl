// One invocation per listed body. Adds a substep to its displacement, and lets its pseudo-velocity fade.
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

// The velocity that a body moves at through this substep. Its stored velocity is left as it is, since the next warm
// start counts on that.
fn travel_velocity(slot: u32, motion: Motion) -> vec3f {
    var velocity = motion.linear;
    if has(motion.pseudo_velocity, PSEUDO_SUSTAINED) {
        // Rounding can leave a pseudo-velocity a little too long.
        velocity += clamp_length(unpacked_pseudo_velocity(motion.pseudo_velocity), tick.push_speed);
    }
    // The constraints have had their say since the speed was last capped. No dynamic body travels faster than the
    // world's cap, whatever they gave it.
    if length_squared(velocity) > tick.max_speed * tick.max_speed {
        velocity = clamp_length(velocity, max(free_velocities_max_speed(slot), tick.max_speed));
    }
    return select(velocity, clamp_length(velocity, motion.speed_limit), motion.speed_limit > 0.0);
}

// A body that has stopped is written too, so that it is zero in both of the relay's sheets.
fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let motion = motions_at(slot);
    let turn = tick.substep * motion.angular;
    let before = delta_rotations_at(slot).change;
    let change = normalize(compose(rotation_by(turn), before + IDENTITY)) - IDENTITY;
    set_motions_shift(slot, motion.shift + tick.substep * travel_velocity(slot, motion));
    set_motions_pseudo_velocity(slot, faded_pseudo_velocity(motion.pseudo_velocity));
    set_motions_turn(slot, motion.turn + turn);
    set_delta_rotations(slot, DeltaRotation(select(before, change, any(turn != vec3(0.0)) && is_finite(change.xyz))));
}
