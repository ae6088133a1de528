// The schedule for the constraints that have no colour: Jacobi iteration with mass splitting (see `common/load`).
//
// Each constraint solves against its own share of a body, and adds the change to the body's fixed-point sums.
// `solve/merge` then applies the sums. `solve/gauss_seidel` defines the same four functions for coloured constraints.
#import common/load
#import constraint/bodies
#import constraint/velocity_sums

#buffer read_write claims: array<Claims>

// The factor by which a constraint multiplies a body's inverse mass and inertia: the load of all the body's uncoloured
// constraints over the load of this one.
fn mass_split(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return max(f32(atomicLoad(&claims[body].load)) / f32(load_on(inverse_mass, other_inverse_mass)), 1.0);
}

// The whole body's velocity changes by 1 / `split` of what the constraint did to its share.
fn commit_velocity(body: u32, before: Twist, after: Twist, split: f32) {
    let linear = (after.linear - before.linear) / split;
    let angular = (after.angular - before.angular) / split;
    for (var axis = 0u; axis < 3u; axis++) {
        add_to_sum(body, axis, linear[axis]);
        add_to_sum(body, ANGULAR_SUMS + axis, angular[axis]);
    }
}

// A row that pins its body (see `solve/overlap`) acts on the whole body, and so outweighs the rows that push the body
// in.
fn commit_pseudo_velocity(body: u32, packed: u32, change: vec3f, flags: u32, split: f32) {
    add_to_pseudo_sum(body, change / select(split, 1.0, has(flags, PSEUDO_PINNED)), flags);
}

// Speeds are positive, so their bits sort in the same order as their values.
fn commit_speed_limit(body: u32, speed: f32, is_squeezed: bool) {
    atomicMax(&velocity_sums[body].speed_limit, bitcast<u32>(speed));
    if is_squeezed {
        atomicOr(&velocity_sums[body].is_squeezed, 1u);
    }
}
