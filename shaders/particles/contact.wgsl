// The contact between two particles, with Coulomb friction on positions (Macklin and others 2014).
//
//   C = |x_i - x_j| - d >= 0
//   normal correction    a = NORMAL_RELAXATION * overlap, along n
//   friction correction  -FRICTION_RELAXATION * slip, no longer than mu a
//
// Here x is a predicted position, d the distance at which the two touch, n the unit vector from j to i, mu the
// coefficient of friction, and the slip is how far i slides past j in a step. Particle i moves by twice its
// `mass_share` of the sum. Both particles work the contact out for themselves, and get opposite impulses.
#import particles/neighbors

// These are the fractions of an overlap and of a slip that one contact may take out, if the twelve contacts of a
// closely packed particle are to be stable together.
const NORMAL_RELAXATION: f32 = 0.25;
const FRICTION_RELAXATION: f32 = 0.1;

// Returns the particle's correction in xyz, and the overlap in w. The overlap and `touching_distance` are in spacings.
fn contact_correction(
    own: ParticleVelocity,
    other: ParticleVelocity,
    neighbor: Neighbor,
    touching_distance: f32,
) -> vec4f {
    let overlap = max(touching_distance - neighbor.distance, 0.0);
    let push = NORMAL_RELAXATION * set_params.spacing * overlap;
    let travel = set_params.step * (own.velocity - other.velocity);
    let sticking = FRICTION_RELAXATION * (travel - neighbor.normal * dot(travel, neighbor.normal));
    let friction = sticking * min(set_params.friction * push * inverseSqrt(length_squared(sticking) + TINY), 1.0);
    return vec4((neighbor.normal * push - friction) * (2.0 * mass_share(own, other)), overlap);
}
