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
    motions[body].linear += vec3(take_sum(body, 0u), take_sum(body, 1u), take_sum(body, 2u));
    motions[body].angular += vec3(take_sum(body, 3u), take_sum(body, 4u), take_sum(body, 5u));
}
