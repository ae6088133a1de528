// One invocation per surviving particle, after `particles/cull` and the update of the set's count. Reads the survivor,
// and writes it back to the set's particles.
#import common/counts
#import particles/for_each_particle

#buffer read_write particles: array<Particle>
#texture read survivors: Particle

fn run(index: u32) {
    particles[index] = survivors_at(index);
}
