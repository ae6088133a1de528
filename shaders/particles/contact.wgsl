// A contact between two particles. Both work it out, and get opposite impulses.
#import particles/around

// The parts of an overlap and of a slip that one contact may take out, if twelve are to be stable together.
const PUSH: f32 = 0.25;
const GRIP: f32 = 0.1;

// The shift of the first particle, and the overlap. They touch at `touching` spacings.
fn contact_shift(pace: ParticleVelocity, other: ParticleVelocity, m: Meeting, touching: f32) -> vec4f {
    let overlap = max(touching - m.distance, 0.0);
    let push = PUSH * set_params.spacing * overlap;
    let slip = set_params.step * (pace.velocity - other.velocity);
    let along = GRIP * (slip - m.normal * dot(slip, m.normal));
    let friction = along * min(set_params.friction * push * inverseSqrt(length_squared(along) + TINY), 1.0);
    return vec4((m.normal * push - friction) * (2.0 * share_of(pace, other)), overlap);
}
