// The schedule for constraints without a colour: each moves its share of a body, and the changes are summed.
#import common/load
#import constraint/bodies
#import constraint/velocity_sums

#buffer read_write claims: array<Claims>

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

// A row that pins its body acts on all of it, and so outweighs the rows that push it in.
fn commit_pseudo_velocity(body: u32, word: u32, change: vec3f, flags: u32, split: f32) {
    add_to_pseudo_sum(body, change / select(split, 1.0, has(flags, PSEUDO_PINNED)), flags);
}

// Speeds are positive, so their bits are in the same order as they are.
fn commit_speed_limit(body: u32, speed: f32, squeezes: bool) {
    atomicMax(&velocity_sums[body].speed_limit, bitcast<u32>(speed));
    if squeezes {
        atomicOr(&velocity_sums[body].is_squeezed, 1u);
    }
}
