// One invocation per body that has rows without a colour. Applies the sum of their changes.
#import common/counts
#import common/for_each
#import solve/sums
#import types/body

var<storage> crowded_bodies: array<u32>;
var<storage, read_write> motions: array<Motion>;

fn item_count() -> u32 {
    return count(CROWDED_BODIES);
}

fn run(item: u32) {
    let body = crowded_bodies[item];
    let change = take_twist(body);
    motions[body].linear += change.linear;
    motions[body].angular += change.angular;
}
