// Puts the survivors back.
#import common/counts
#import particles/set_params

#buffer read_write particles: array<Particle>
#texture read survivors: Particle

fn run(item: u32) {
    particles[item] = survivors_at(item);
}
