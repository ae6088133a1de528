// The state that a set's steps hand on. A place is where the particle would be after this step, left to itself.
// A particle that was put down in a crowd has a negative mass and pressure until it is out.
#import particles/status

#texture read_write places: Place
#texture read_write particle_velocities: ParticleVelocity

// How far gravity and its velocity take a particle in a step. `steps` is 1, or 0 to leave it as it is.
fn hand_on(slot: u32, position: vec3f, pace: ParticleVelocity, steps: f32) {
    let velocity = clamp_length(flattened(pace.velocity) + steps * set_params.step * set_params.gravity, tick.max_speed);
    set_places(slot, Place(flattened(position) + steps * set_params.step * velocity, sign(pace.mass)));
    set_particle_velocities(slot, ParticleVelocity(velocity, pace.mass));
}

// Where a particle began the first step of a substep.
fn start_of(slot: u32) -> vec3f {
    return places_at(slot).position - set_params.step * particle_velocities_at(slot).velocity;
}
