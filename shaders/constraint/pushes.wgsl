// Sums of the impulses that several invocations give one body. They use the body's velocity sums, and are divided by
// its mass to fit those.
#import constraint/velocity_sums

// `arm` leads from the body's centre of mass to where the impulse acts.
fn add_push(body: u32, inverse_mass: f32, impulse: vec3f, arm: vec3f) {
    add_push_and_moment(body, impulse * inverse_mass, cross(arm, impulse) * inverse_mass);
}

// Both vectors have been divided by the mass already.
fn add_push_and_moment(body: u32, linear: vec3f, angular: vec3f) {
    add_to_sum(body, 0u, linear.x);
    add_to_sum(body, 1u, linear.y);
    add_to_sum(body, 2u, linear.z);
    add_to_sum(body, ANGULAR_SUMS, angular.x);
    add_to_sum(body, ANGULAR_SUMS + 1u, angular.y);
    add_to_sum(body, ANGULAR_SUMS + 2u, angular.z);
}
