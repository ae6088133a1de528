// One invocation per body that particles lean on. Gives it what they pushed it by in a step.
#import common/counts
#import common/for_each
#import constraint/velocity_sums
#import types/body
#import types/particle

#column read coupled_bodies: u32
#column read_write motions: Motion
#buffer read_write coupling_impulses: array<CouplingImpulse>

fn item_count() -> u32 {
    return count(COUPLED_BODIES);
}

fn run(item: u32) {
    let body = coupled_bodies_at(item);
    let change = take_twist(body);
    set_motions_linear(body, motions_linear(body) + change.linear);
    set_motions_angular(body, motions_angular(body) + change.angular);
    coupling_impulses[body].linear += change.linear;
    coupling_impulses[body].angular += change.angular;
}
