// Ends a substep: each particle goes back to its own place, a little older.
#import common/counts
#import particles/set_params
#import particles/order
#import particles/state

#buffer read_write particles: array<Particle>

fn run(slot: u32) {
    let index = particle_in(slot);
    let before = particles[index];
    let pace = particle_velocities_at(slot);
    let position = places_at(slot).position;
    let is_sound = is_finite(position) && is_finite(pace.velocity);
    // Both ends of its way are outside every wall that it found, and so is all between them.
    let most = reach_of(before.velocity) - 0.5 * radius();
    let shift = select(vec3(0.0), clamp_length(position - before.position, most), is_sound);
    particles[index].position = before.position + shift;
    particles[index].velocity = select(vec3(0.0), pace.velocity, is_sound);
    particles[index].life = before.life - tick.substep;
    particles[index].is_settled = u32(pace.mass > 0.0);
}
