// One invocation per particle, at the end of a substep. Reads the particle's working state from its slot, and writes it
// back to the particle, which also ages by a substep. A particle that is not finite stays where it was, and stops.
#import common/counts
#import particles/for_each_particle
#import particles/order
#import particles/state

#buffer read_write particles: array<Particle>

fn run(slot: u32) {
    let index = particle_in_slot(slot);
    let before = particles[index];
    let motion = particle_velocities_at(slot);
    let position = places_at(slot).position;
    let is_valid = is_finite(position) && is_finite(motion.velocity);
    // A particle may not go further than it has searched for shapes. Both ends of its path are outside every contact
    // plane that it found, so the shortened path ends outside them too.
    let max_travel = search_reach(before.velocity) - 0.5 * particle_radius();
    let travel = select(vec3(0.0), clamp_length(position - before.position, max_travel), is_valid);
    particles[index].position = before.position + travel;
    particles[index].velocity = select(vec3(0.0), motion.velocity, is_valid);
    particles[index].life = before.life - tick.substep;
    particles[index].is_settled = u32(motion.mass > 0.0);
}
