// The part of `particles/step` that is for grains. They have the contacts of `particles/contact`, and two more
// corrections:
//
//   cohesion          -(attraction h^2 / m)  sum over the neighbours of A n
//   static friction   -slip, no longer than mu |g| h^2
//
// Here A is the `attraction_weight`, n the unit vector from the neighbour, h the step, m the grain's mass, mu the
// coefficient of friction and g gravity. The slip is how far the grain moves in a step past the grains that support it.
//
// One Jacobi iteration leaves the friction of the contacts too weak to hold a slope. So the static friction also brings
// each grain to rest on its supports, by as much as its own weight would allow.
#import particles/contact
#import particles/neighbors

// A grain stays unsettled (see `particles/state`) while its overlaps add up to more than this many spacings.
const UNSETTLED_OVERLAP: f32 = 0.1;
// Cohesion reaches this many spacings.
const COHESION_REACH: f32 = 1.4;
// A neighbour supports a grain if it is within this many spacings, and if the cosine between gravity and the direction
// to it is over the next constant.
const SUPPORT_DISTANCE: f32 = 1.01;
const MIN_SUPPORT_COSINE: f32 = 0.2;
// The static friction stays weaker than gravity, so that it cannot hold a grain up.
const MAX_STATIC_FRICTION: f32 = 0.9;

// What one neighbour adds to the sums:
//   column   xyz                                            w
//   0        the contact's correction                       the overlap
//   1        A n                                            one for an unsettled neighbour
//   2        a support's velocity before this step's fall   one for a support
fn neighbor_terms(predicted: ParticlePosition, motion: ParticleVelocity, neighbor: Neighbor) -> NeighborTerms {
    let other = particle_velocities_at(neighbor.slot);
    let down = direction_or(set_params.gravity, vec3(0.0));
    let is_support = neighbor.distance < SUPPORT_DISTANCE && dot(neighbor.normal, down) < -MIN_SUPPORT_COSINE;
    let is_unsettled = other.mass < 0.0 && neighbor.slot != neighbor.own_slot;
    return NeighborTerms(
        contact_correction(motion, other, neighbor, 1.0),
        vec4(neighbor.normal * attraction_weight(neighbor.distance, COHESION_REACH), f32(is_unsettled)),
        vec4(other.velocity - set_params.step * set_params.gravity, 1.0) * f32(is_support),
    );
}

fn own_correction(slot: u32, predicted: ParticlePosition, motion: ParticleVelocity) -> Correction {
    let sums = sum_over_neighbors(slot);
    let total_overlap = sums[0].w;
    let unsettled_neighbors = sums[1].w;
    let supports = sums[2].w;
    let support_velocity = sums[2].xyz / max(supports, 1.0);

    let squared_step = set_params.step * set_params.step;
    let cohesion = first_iteration_weight() * set_params.attraction * squared_step / abs(motion.mass);
    let correction = sums[0].xyz - sums[1].xyz * cohesion;
    let slip = set_params.step * (motion.velocity - support_velocity) + correction;
    let friction = first_iteration_weight() * min(supports, 1.0) * min(set_params.friction, MAX_STATIC_FRICTION);
    let max_grip = friction * length(set_params.gravity) * squared_step;

    // Only a grain that is unsettled already, or is next to one that is, can be unsettled after this step.
    let is_compressed = total_overlap > UNSETTLED_OVERLAP || is_list_full(unsettled_neighbors);
    let has_unsettled_neighbor = unsettled_neighbors > 0.0;
    let is_unsettled = is_compressed && (motion.mass < 0.0 || has_unsettled_neighbor);
    return Correction(correction - clamp_length(slip, max_grip), is_unsettled, has_unsettled_neighbor);
}

fn plane_repulsion(predicted: ParticlePosition, motion: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
