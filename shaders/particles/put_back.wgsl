// Puts the survivors back.
#import common/counts
#import particles/set_params

var<storage, read_write> particles: array<Particle>;
#sheet survivors: Particle

fn run(item: u32) {
    particles[item] = survivors_at(item);
}
