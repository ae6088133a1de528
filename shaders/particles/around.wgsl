// Calls a kernel's `meet` for each neighbour of a particle, and sums what it gives.
#import particles/state

#texture read neighbors: Neighbors

struct Meeting {
    slot: u32,
    other: u32,
    // From the other particle.
    normal: vec3f,
    // In spacings. Far, for the padding of a list.
    distance: f32,
}

fn meeting(slot: u32, position: vec3f, other: u32) -> Meeting {
    let apart = position - places_at(other).position;
    // Two in one place part along a line that both agree on.
    let dice = flattened(vec3f((vec3(slot ^ other) * vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du)) >> vec3(24u)) - 127.5);
    let line = select(apart, select(dice, -dice, slot < other), length_squared(apart) < 1e-8 * set_params.spacing * set_params.spacing);
    return Meeting(slot, other, normalize(line), select(length(apart) / set_params.spacing, 9.0, other == slot));
}

fn sum_around(slot: u32) -> mat3x4f {
    let place = places_at(slot);
    let pace = particle_velocities_at(slot);
    var sums = mat3x4f();
    var texel = 0u;
    loop {
        let others = neighbors_at(NEIGHBOR_TEXELS * slot + texel).slots;
        sums += meet(place, pace, meeting(slot, place.position, others.x)) + meet(place, pace, meeting(slot, place.position, others.y));
        sums += meet(place, pace, meeting(slot, place.position, others.z)) + meet(place, pace, meeting(slot, place.position, others.w));
        texel++;
        if others.w == slot || texel == NEIGHBOR_TEXELS {
            break;
        }
    }
    return sums;
}

// A full list may have left out the nearest.
fn is_sampled(listed: f32) -> bool {
    return listed >= f32(4u * NEIGHBOR_TEXELS);
}

// A bump from 0 at one spacing, through 1, to 0 at `end`.
fn attraction_at(distance: f32, end: f32) -> f32 {
    let along = saturate((distance - 1.0) / (end - 1.0));
    return 4.0 * along * (1.0 - along);
}

// The part of a change in their relative motion that falls to the first of two particles.
fn share_of(pace: ParticleVelocity, other: ParticleVelocity) -> f32 {
    return abs(other.mass) / (abs(pace.mass) + abs(other.mass));
}
