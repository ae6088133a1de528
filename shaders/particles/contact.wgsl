// The contact between two particles of a set, with Coulomb friction on positions (Macklin and others 2014).
//
//   C = |x_i - x_j| - d >= 0
//   normal correction    a = NORMAL_RELAXATION * overlap, along n
//   friction correction  -FRICTION_RELAXATION * slip, no longer than mu a
//
// Here x is a predicted position, d the distance at which the two touch, n the unit vector from j to i, mu the
// coefficient of friction, and the slip is how far i slides past j. Particle i moves by twice its `mass_share` of the
// sum. Both particles work the contact out for themselves, and get opposite impulses.
#import particles/neighbors

// These are the fractions of an overlap and of a slip that one contact may take out, if the twelve contacts of a
// closely packed particle are to be stable together.
const NORMAL_RELAXATION: f32 = 0.25;
const FRICTION_RELAXATION: f32 = 0.1;

// The correction by which friction answers a relative `travel`, up to a length of `grip`.
fn friction_correction(travel: vec3f, normal: vec3f, grip: f32) -> vec3f {
    let sticking = FRICTION_RELAXATION * (travel - normal * dot(travel, normal));
    return -sticking * min(grip * inverseSqrt(length_squared(sticking) + TINY), 1.0);
}
