// How the changes that a constraint makes reach its bodies.
//
// No two constraints of one colour share a dynamic body, so each moves the whole of its bodies and stores their
// velocities directly. That is Gauss-Seidel iteration. The constraints without a colour are solved by Jacobi iteration
// with mass splitting (see `common/load`). Each solves against its own share of a body, and adds the change to the
// body's fixed-point sums, which `solve/merge` then applies.
#import common/load
#import constraint/bodies
#import constraint/hub

// Whether the constraints that are being solved have no colour. It counts only in a kernel with JACOBI.
var<private> is_jacobi_turn: bool;

fn is_jacobi() -> bool {
    return JACOBI & is_jacobi_turn;
}

// The load of all a body's uncoloured constraints over the load of one of them.
fn jacobi_split(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return max(f32(start_states_jacobi_load(slot_of(body))) / f32(load_on(inverse_mass, other_inverse_mass)), 1.0);
}

// The factor by which a constraint multiplies a body's inverse mass and inertia.
fn mass_split(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    if is_jacobi() {
        return jacobi_split(body, inverse_mass, other_inverse_mass);
    }
    return 1.0;
}

// The reduced mass of two split bodies over that of the whole bodies, which is one without mass splitting. Springs are
// tuned per unit of mass, so they need this ratio to be as stiff as the whole bodies would make them.
fn split_mass_ratio(inverse_masses: vec2f, splits: vec2f) -> f32 {
    return max(inverse_masses.x + inverse_masses.y, TINY) / max(dot(inverse_masses, splits), TINY);
}

// Gives a body the velocity that a constraint has solved for.
fn commit_velocity(body: u32, solved: Twist, split: f32) {
    if !is_jacobi() {
        store_velocity(body, solved);
        return;
    }
    // The whole body's velocity changes by 1 / `split` of what the constraint did to its share. The old velocity is
    // read again, since to hold it through the solve would take registers.
    let before = velocity_of(body);
    let linear = (solved.linear - before.linear) / split;
    let angular = (solved.angular - before.angular) / split;
    for (var axis = 0u; axis < 3u; axis++) {
        add_to_sum_or_hub(slot_of(body), axis, linear[axis]);
        add_to_sum_or_hub(slot_of(body), ANGULAR_SUMS + axis, angular[axis]);
    }
}
