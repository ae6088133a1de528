// The terms of a contact whose shapes have given it a spring, for `solve/normal`.
//
// Over a substep h, the spring gives each of n points that share the load equally the impulse
//   lambda = -h (k (C + t dC/dt) + c dC/dt) / n
// which is implicit in the way that `joints/springs` describes. The spring acts in the biased pass alone, and keeps its
// impulse through the relax pass. A point that is apart has no impulse.
#import common/contact_spring
#import common/tick
#import solve/normal

// A point counts in full toward n once it is this fraction as deep as the deepest.
const FULL_SHARE_DEPTH: f32 = 0.25;

// How many points share the load. This stays the same while a face rocks, since a spring that changed with the pose
// would do work. It goes smoothly from 4 to 2 or 1 as the face lifts off, so that the force does not jump.
fn sharing_points(separations: vec4f) -> f32 {
    let full_depth = max(-FULL_SHARE_DEPTH * least4(separations), TINY);
    return sum4(clamp(-separations, vec4(0.0), vec4(full_depth))) / full_depth;
}

fn spring_targets(contact: Contact, spring: ContactSpring, separations: vec4f) -> NormalTargets {
    let h = tick.substep;
    let response = patch_response(contact.a, contact.frame)[0].x + patch_response(contact.b, contact.frame)[0].x;
    let look_ahead = h * saturate(h * sqrt(spring.stiffness * response));
    let damping = max(spring.damping + look_ahead * spring.stiffness, 1.0 / FAR);
    let bias = select(separations * (spring.stiffness / damping), vec4(NO_POINT), separations >= vec4(0.0));
    return NormalTargets(bias, vec4(0.0), sharing_points(separations) / (h * damping), tick.max_speed);
}
