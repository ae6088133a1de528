// The working state that a set's steps pass on to each other, by slot. Each of its two arrays is a ping-pong pair.
//
// The stored position is a predicted one: where the particle would be at the end of the step if no constraint acted.
//
// A particle is unsettled from when it is spawned or moved until it is clear of the others. Meanwhile it separates from
// them gently, so that particles which were put down on each other do not explode. The signs of its mass and its
// pressure hold this flag, and are negative while it is unsettled.
#import particles/status

#texture read_write places: ParticlePosition
#texture read_write particle_velocities: ParticleVelocity

// Stores a particle's state. If `steps` is 1, gravity and the velocity first carry it to its prediction for the next
// step. If `steps` is 0, it stays where it is, for another iteration or for the end of the substep.
fn store_state(slot: u32, position: vec3f, motion: ParticleVelocity, steps: f32) {
    let duration = steps * set_params.step;
    let velocity = clamp_length(flattened(motion.velocity) + duration * set_params.gravity, tick.max_speed);
    set_places(slot, ParticlePosition(flattened(position) + duration * velocity, sign(motion.mass)));
    set_particle_velocities(slot, ParticleVelocity(velocity, motion.mass));
}

// Where a particle began the substep. This undoes the first prediction, and so holds only before the first step.
fn substep_start_position(slot: u32) -> vec3f {
    return places_at(slot).position - set_params.step * particle_velocities_at(slot).velocity;
}
