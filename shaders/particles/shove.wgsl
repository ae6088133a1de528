// One invocation per body that particles lean on. Gives it what they pushed it by in a step.
#import common/counts
#import common/for_each
#import solve/sums
#import types/body
#import types/particle

var<storage> splashed_bodies: array<u32>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> splashes: array<Splash>;

fn item_count() -> u32 {
    return count(SPLASHED_BODIES);
}

fn run(item: u32) {
    let body = splashed_bodies[item];
    let change = take_twist(body);
    motions[body].linear += change.linear;
    motions[body].angular += change.angular;
    splashes[body].linear += change.linear;
    splashes[body].angular += change.angular;
}
