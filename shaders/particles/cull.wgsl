// Sets the particles that live aside, in their order and with no gaps.
#import common/counts
#import particles/set_params

var<storage> particles: array<Particle>;
var<storage> ranks: array<u32>;
#sheet survivors: Particle

fn run(item: u32) {
    if particles[item].life > 0.0 {
        set_survivors(ranks[item], particles[item]);
    }
}
