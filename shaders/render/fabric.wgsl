// Draws the triangles of a cloth or a soft body, lit on whichever side is seen. One vertex is a particle, with the
// normal that the last tick gave it.

#import render/particle

// The caster is moved away from the sun by a particle's radius, so that the fabric does not shade itself.
@vertex
fn shadow_vertex(particle: ParticleVertex) -> @builtin(position) vec4f {
    return camera.to_sun * vec4(particle_center(particle) - camera.sun * particle_radius(), 1.0);
}

@vertex
fn main_vertex(particle: ParticleVertex, @location(2) normal: vec3f) -> Surface {
    let center = particle_center(particle);
    return Surface(camera.to_screen * vec4(center, 1.0), center, normal, vec4(particle_color(particle), 0.0));
}

@fragment
fn main_fragment(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = direction_or(surface.normal, camera.sun);
    return shade(surface.position, select(-normal, normal, is_front), surface.color);
}
