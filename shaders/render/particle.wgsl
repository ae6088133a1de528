// A particle as a vertex shader gets it, straight from its set's array.

#import render/light

// The set's origin is in `xyz`, and the radius of its particles in `w`.
#uniform particle_set: vec4f

// The first members of `Particle`.
struct ParticleVertex {
    @location(0) center_and_mass: vec4f,
    @location(1) velocity: vec3f,
}

fn particle_radius() -> f32 {
    return particle_set.w;
}

// Particles keep no previous position, so they are moved back along their velocity to the time of the frame.
fn particle_center(particle: ParticleVertex) -> vec3f {
    return particle_set.xyz + particle.center_and_mass.xyz - camera.lag * particle.velocity;
}

// Particles of one mass have one colour, which tells the materials in a set apart.
fn particle_color(particle: ParticleVertex) -> vec3f {
    return palette_color(bitcast<u32>(particle.center_and_mass.w));
}
