// A fluid's first pass: how far each particle is over its rest density, as a multiplier (Macklin and Müller 2013).
// Density counts particles and not mass (Solenthaler and Pajarola 2008), so unlike fluids meet without a gap.
#import common/counts
#import particles/around
#import particles/set_params
#import particles/smoothing
#import particles/contact_planes
#texture write places: Place

// The squared gradients of a lattice's density, summed; and the most of a Jacobi step that is stable.
const LATTICE_SLOPE: f32 = 0.266;
const RELAXATION: f32 = 0.5;
// So much over the rest density is a crowd.
const CROWDED: f32 = 0.03;

fn meet(place: Place, pace: ParticleVelocity, m: Meeting) -> mat3x4f {
    let k = crowding(m.distance);
    return mat3x4(vec4(m.normal * k.y, k.x), vec4(k.y * k.y, f32(m.other != m.slot), 0.0, 0.0), vec4(f32(places_at(m.other).pressure < 0.0) * k.x));
}

fn run(slot: u32) {
    let position = places_at(slot).position;
    let sums = sum_around(slot);
    var own = sums[0] + vec4(vec3(0.0), crowding(0.0).x);
    for (var i = 0u; i < CONTACT_PLANES; i++) {
        let wall = contact_planes_at(CONTACT_PLANES * slot + i);
        let k = wall_crowding(height_over(wall, position) / set_params.spacing);
        own += vec4(normal_of(wall) * k.y, k.x);
    }
    let excess = saturate(own.w - 1.0);
    let is_crowded = (excess > CROWDED || is_sampled(sums[1].y)) && (places_at(slot).pressure < 0.0 || sums[2].x > 0.0);
    let pressure = RELAXATION * excess / max(length_squared(own.xyz) + sums[1].x, LATTICE_SLOPE);
    set_places(slot, Place(position, select(pressure, -pressure, is_crowded)));
}
