// What a step does to grains: contacts with friction (Macklin and others 2014), and cohesion.
//
// One Jacobi pass leaves friction too weak to hold a slope. So each grain also comes to rest on those under it,
// by as much as its weight would let friction do.
#import particles/around
#import particles/contact

// In spacings: so much overlap in all is a crowd.
const CROWDED: f32 = 0.1;

fn meet(place: Place, pace: ParticleVelocity, m: Meeting) -> mat3x4f {
    let other = particle_velocities_at(m.other);
    let bears = f32(m.distance < 1.01 && dot(m.normal, direction_or(set_params.gravity, vec3(0.0))) < -0.2);
    let pull = m.normal * attraction_at(m.distance, 1.4);
    return mat3x4(contact_shift(pace, other, m, 1.0), vec4(pull, f32(other.mass < 0.0 && m.other != m.slot)), vec4(other.velocity - set_params.step * set_params.gravity, 1.0) * bears);
}

fn urge_of(slot: u32, place: Place, pace: ParticleVelocity) -> Urge {
    let sums = sum_around(slot);
    let square = set_params.step * set_params.step;
    let shift = sums[0].xyz - sums[1].xyz * (once() * set_params.attraction * square / abs(pace.mass));
    let slip = set_params.step * (pace.velocity - sums[2].xyz / max(sums[2].w, 1.0)) + shift;
    let grip = once() * min(sums[2].w, 1.0) * min(set_params.friction, 0.9) * length(set_params.gravity) * square;
    return Urge(shift - clamp_length(slip, grip), (sums[0].w > CROWDED || is_sampled(sums[1].w)) && (pace.mass < 0.0 || sums[1].w > 0.0), sums[1].w > 0.0);
}

fn lift_off_wall(place: Place, pace: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
