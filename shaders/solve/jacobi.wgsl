// The schedule for constraints without a colour: each moves its share of a body, and the changes are summed.
#import common/load
#import solve/bodies
#import solve/sums

var<storage, read_write> claims: array<Claims>;

fn split_of(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return max(f32(atomicLoad(&claims[body].load)) / f32(load_on(inverse_mass, other_inverse_mass)), 1.0);
}

fn commit(body: u32, before: Twist, after: Twist, split: f32) {
    let linear = (after.linear - before.linear) / split;
    let angular = (after.angular - before.angular) / split;
    for (var axis = 0u; axis < 3u; axis++) {
        add_to_sum(body, axis, linear[axis]);
        add_to_sum(body, 3u + axis, angular[axis]);
    }
}
