// One invocation per particle, once a scan has ranked those that are alive. Reads the particle and its rank, and writes
// a living particle to that place among the survivors. The survivors keep their order, and have no gaps.
#import common/counts
#import particles/for_each_particle

#buffer read particles: array<Particle>
#buffer read ranks: array<u32>
#texture write survivors: Particle

fn run(index: u32) {
    if particles[index].life > 0.0 {
        set_survivors(ranks[index], particles[index]);
    }
}
