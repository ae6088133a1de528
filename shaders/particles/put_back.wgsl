// One invocation per surviving particle, after `particles/cull` and the update of the sets' counts. Reads the survivor,
// and writes it back to the pool's particles.
#import common/counts
#import particles/for_each_particle

#buffer read_write particles: array<Particle>
#buffer read_write particle_extras: array<vec4f>
#texture read survivors: Particle
#column read states: ParticleState

fn run_particle(index: u32) {
    particles[index] = survivors_at(index);
    if own.kind == MATTER_GRAINS {
        particle_extras[index] = states_extra(index);
    }
}
