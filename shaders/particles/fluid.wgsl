// What a step does to a fluid: pressure, surface tension and viscosity.
#import particles/around
#import particles/smoothing

fn meet(place: Place, pace: ParticleVelocity, m: Meeting) -> mat3x4f {
    let other = particle_velocities_at(m.other);
    let push = (abs(place.pressure) + abs(places_at(m.other).pressure)) * crowding(m.distance).y;
    let c = closeness(m.distance);
    let drag = (other.velocity - pace.velocity) * (2.0 * share_of(pace, other) * c * c);
    return mat3x4(vec4(m.normal * push, f32(places_at(m.other).pressure < 0.0) * c), vec4(m.normal * attraction_at(m.distance, SUPPORT), 0.0), vec4(drag, 0.0));
}

fn lift_per_pressure(pace: ParticleVelocity) -> f32 {
    return set_params.spacing * set_params.lightest / abs(pace.mass);
}

fn urge_of(slot: u32, place: Place, pace: ParticleVelocity) -> Urge {
    let sums = sum_around(slot);
    let pull = set_params.attraction * set_params.step * set_params.step / abs(pace.mass);
    let shift = sums[0].xyz * lift_per_pressure(pace) + once() * (sums[2].xyz * (set_params.viscosity * set_params.step) - sums[1].xyz * pull);
    return Urge(shift, (place.pressure < 0.0), sums[0].w > 0.0);
}

fn lift_off_wall(place: Place, pace: ParticleVelocity, height: f32) -> f32 {
    return abs(place.pressure) * wall_crowding(height / set_params.spacing).y * lift_per_pressure(pace);
}
