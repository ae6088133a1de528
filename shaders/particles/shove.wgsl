// One invocation per body that particles lean on. Gives it what they pushed it by in a step.
#import common/counts
#import common/for_each
#import constraint/velocity_sums
#import types/body
#import types/particle

var<storage> coupled_bodies: array<u32>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> coupling_impulses: array<CouplingImpulse>;

fn item_count() -> u32 {
    return count(COUPLED_BODIES);
}

fn run(item: u32) {
    let body = coupled_bodies[item];
    let change = take_twist(body);
    motions[body].linear += change.linear;
    motions[body].angular += change.angular;
    coupling_impulses[body].linear += change.linear;
    coupling_impulses[body].angular += change.angular;
}
