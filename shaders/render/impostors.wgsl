// Draws loose particles as sphere impostors. One instance is a particle, and its 6 vertices make a square that faces
// the eye. The fragment shader cuts the square to a disc, and shades that as a ball.

#import render/particle
#import render/square

// A square with this half side, which is sqrt(pi) / 2, has the area of the unit disc.
const EQUAL_AREA_HALF_SIDE = 0.886;
// A particle pales towards this colour with its speed, most of all at `FOAM_SPEED`.
const FOAM_COLOR = vec3(0.9);
const FOAM_SPEED = 5.0;

// The shadow pass has no fragment shader to cut a disc, so the caster is a square of the same area. It lies half a
// radius behind the centre, so that the ball's lit side does not shade itself.
@vertex
fn shadow_vertex(particle: ParticleVertex, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let offset = frame_around(camera.sun) * vec3(EQUAL_AREA_HALF_SIDE * square_corner(vertex), -0.5);
    return camera.to_sun * vec4(particle_center(particle) + offset * particle_radius(), 1.0);
}

// The surface's position is the particle's centre, and its normal is the offset from there across the square, in radii.
@vertex
fn main_vertex(particle: ParticleVertex, @builtin(vertex_index) vertex: u32) -> Surface {
    let center = particle_center(particle);
    let to_eye = normalize(camera.eye - center);
    let across = frame_around(to_eye) * vec3(square_corner(vertex), 0.0);
    let foam = 0.6 * saturate(length(particle.velocity) / FOAM_SPEED);
    let color = mix(particle_color(particle), FOAM_COLOR, foam);
    // The square has one depth for the whole ball: half a radius in front of its centre.
    let corner = center + (across + 0.5 * to_eye) * particle_radius();
    return Surface(camera.to_screen * vec4(corner, 1.0), center, across, vec4(color, 0.0));
}

@fragment
fn main_fragment(surface: Surface) -> @location(0) vec4f {
    let height_squared = 1.0 - length_squared(surface.normal);
    if height_squared < 0.0 {
        discard;
    }
    let normal = surface.normal + sqrt(height_squared) * normalize(camera.eye - surface.position);
    return shade(surface.position + normal * particle_radius(), normal, surface.color);
}
