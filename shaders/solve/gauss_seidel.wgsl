// The schedule (see `constraint/bodies`) for the constraints of one colour. No two of them share a dynamic body, so
// each moves the whole of its bodies and writes their motions directly. `solve/jacobi` defines the same four functions
// for uncoloured constraints.
#import constraint/bodies
#import solve/pseudo_velocity
#import solve/squeeze

// The factor by which a constraint multiplies a body's inverse mass and inertia.
fn mass_split(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return 1.0;
}

fn commit_velocity(body: u32, before: Twist, after: Twist, split: f32) {
    set_motions_linear(body, after.linear);
    set_motions_angular(body, after.angular);
}

// `packed` is the body's pseudo-velocity as the constraint read it.
fn commit_pseudo_velocity(body: u32, packed: u32, change: vec3f, flags: u32, split: f32) {
    set_motions_pseudo_velocity(body, changed_pseudo_velocity(packed, change, flags));
}

fn commit_speed_limit(body: u32, speed: f32, is_squeezed: bool) {
    set_motions_speed_limit(body, raised_speed_limit(motions_speed_limit(body), speed, is_squeezed));
}
