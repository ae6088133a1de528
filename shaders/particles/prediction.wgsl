// Stores a particle's position and velocity for the next pass.
#import particles/state

#column read_write states: ParticleState

// The share of its mass that a particle has weight for. It is under one for a fabric under a load: see
// `particles/fabric/loading`.
fn weight_share(mass: f32) -> f32 {
    if FABRIC && own.kind == MATTER_FABRIC {
        return sets_lightest(own_set) / abs(mass);
    }
    return 1.0;
}

// If `steps` is 1, gravity and the velocity first carry the particle to its prediction for the next step. If `steps` is
// 0, it stays where it is, for another iteration or for the end of the substep.
fn store_state(slot: u32, position: vec3f, motion: ParticleVelocity, steps: f32) {
    let duration = steps * own.step;
    let fall = duration * weight_share(motion.mass) * sets_gravity(own_set);
    let velocity = clamp_length(flattened(motion.velocity) + fall, tick.max_speed);
    set_states_place(slot, ParticlePosition(flattened(position) + duration * velocity, sign(motion.mass)));
    set_states_motion(slot, ParticleVelocity(velocity, motion.mass));
}
