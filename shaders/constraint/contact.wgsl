// A contact between two bodies: a flat patch of up to four points that share one normal.
//
// The contact files use these symbols:
//   t1, t2, n   the contact's frame: two tangents, and the normal, which points from body a to body b
//   r_a, r_b    the arms, from each centre of mass to the middle of the patch
//   x_i, y_i    the coordinates of point i along t1 and t2, from the middle (`us` and `vs` in the code)
//   v, w        a body's linear and angular velocity
//   M^-1, I^-1  a body's inverse mass and inverse inertia, in world axes
//
// Point i separates at the normal velocity
//   s_i = s0 + x_i s1 + y_i s2
//   s0  = n . (v_b + w_b x r_b - v_a - w_a x r_a)    the normal velocity of the middle
//   s1  = -t2 . (w_b - w_a)                          the two rates at which the patch tilts
//   s2  =  t1 . (w_b - w_a)
#import common/math

// One of a contact's two bodies.
struct ContactBody {
    linear: vec3f,
    angular: vec3f,
    // The inverse mass along each axis of the world, which is zero along a locked axis.
    inverse_mass: vec3f,
    inverse_inertia: mat3x3f,
    arm: vec3f,
}

struct Contact {
    a: ContactBody,
    b: ContactBody,
    // The columns are t1, t2 and n.
    frame: mat3x3f,
    us: vec4f,
    vs: vec4f,
}

// Applies a linear impulse at the middle of the patch and an angular impulse to body b, and their opposites to body a.
fn apply_impulse(contact: ptr<function, Contact>, linear: vec3f, angular: vec3f) {
    (*contact).a.linear -= (*contact).a.inverse_mass * linear;
    (*contact).a.angular -= (*contact).a.inverse_inertia * (cross((*contact).a.arm, linear) + angular);
    (*contact).b.linear += (*contact).b.inverse_mass * linear;
    (*contact).b.angular += (*contact).b.inverse_inertia * (cross((*contact).b.arm, linear) + angular);
}

// Applies an angular impulse to body b, and its opposite to body a.
fn apply_angular_impulse(contact: ptr<function, Contact>, angular: vec3f) {
    (*contact).a.angular -= (*contact).a.inverse_inertia * angular;
    (*contact).b.angular += (*contact).b.inverse_inertia * angular;
}

// The moment of the four points' normal impulses about the middle of the patch.
fn patch_moment(contact: Contact, normal_impulses: vec4f) -> vec3f {
    return contact.frame[0] * dot(normal_impulses, contact.vs) - contact.frame[1] * dot(normal_impulses, contact.us);
}

// Each point's normal velocity s_i under these velocities. The map is linear, so if the arguments are small
// displacements, the result is the change in each point's separation.
fn normal_velocities(contact: Contact, linear_a: vec3f, angular_a: vec3f, linear_b: vec3f, angular_b: vec3f) -> vec4f {
    let at_middle = linear_b + cross(angular_b, contact.b.arm) - linear_a - cross(angular_a, contact.a.arm);
    let relative_spin = angular_b - angular_a;
    return dot(at_middle, contact.frame[2])
        - contact.us * dot(relative_spin, contact.frame[1])
        + contact.vs * dot(relative_spin, contact.frame[0]);
}
