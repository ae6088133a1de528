// One invocation per particle, once a scan has ranked those that are alive. Reads the particle and its rank, and writes
// a living particle to that place among its set's survivors. The survivors keep their order, and have no gaps.
#import common/counts
#import particles/for_each_particle

#buffer read particles: array<Particle>
#buffer read particle_extras: array<vec4f>
#buffer read ranks: array<u32>
#texture write survivors: Particle
#column read_write states: ParticleState

fn run_particle(index: u32) {
    if particles[index].life > 0.0 {
        let place = own.first_slot + ranks[index] - ranks[own.first_slot];
        set_survivors(place, particles[index]);
        if own.kind == MATTER_GRAINS {
            set_states_extra(place, particle_extras[index]);
        }
    }
}
