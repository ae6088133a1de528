// Debris meets nothing but walls.

fn urge_of(slot: u32, place: Place, pace: ParticleVelocity) -> Urge {
    return Urge(vec3(0.0), false, false);
}

fn lift_off_wall(place: Place, pace: ParticleVelocity, height: f32) -> f32 {
    return 0.0;
}
