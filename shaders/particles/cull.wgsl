// Sets the particles that live aside, in their order and with no gaps.
#import common/counts
#import particles/set_params

#buffer read particles: array<Particle>
#buffer read ranks: array<u32>
#texture write survivors: Particle

fn run(item: u32) {
    if particles[item].life > 0.0 {
        set_survivors(ranks[item], particles[item]);
    }
}
