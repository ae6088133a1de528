// What a step does to a fluid: pressure, surface tension and viscosity.
#import particles/around
#import particles/smoothing

fn meet(place: Place, pace: Pace, m: Meeting) -> mat3x4f {
    let other = paces_at(m.other);
    let push = (abs(place.pressure) + abs(places_at(m.other).pressure)) * crowding(m.distance).y;
    let c = closeness(m.distance);
    let drag = (other.velocity - pace.velocity) * (2.0 * share_of(pace, other) * c * c);
    return mat3x4(vec4(m.normal * push, f32(places_at(m.other).pressure < 0.0) * c), vec4(m.normal * attraction_at(m.distance, SUPPORT), 0.0), vec4(drag, 0.0));
}

fn lift_per_pressure(pace: Pace) -> f32 {
    return medium.spacing * medium.lightest / abs(pace.mass);
}

fn urge_of(slot: u32, place: Place, pace: Pace) -> Urge {
    let sums = sum_around(slot);
    let pull = medium.attraction * medium.step * medium.step / abs(pace.mass);
    let shift = sums[0].xyz * lift_per_pressure(pace) + once() * (sums[2].xyz * (medium.viscosity * medium.step) - sums[1].xyz * pull);
    return Urge(shift, (place.pressure < 0.0), sums[0].w > 0.0);
}

fn lift_off_wall(place: Place, pace: Pace, height: f32) -> f32 {
    return abs(place.pressure) * wall_crowding(height / medium.spacing).y * lift_per_pressure(pace);
}
