// The vertex shader of a pass that draws a square for each particle of a fluid, which stands for a ball.
#import render/square
#import render/surface/rays

// The set's origin is in `xyz`, and the radius of its particles in `w`.
#uniform particle_set: vec4f
@group(1) @binding(0) var depths_behind: texture_2d<f32>;

// The balls are this many radii in radius, so that they leave no gaps.
const BALL_RADIUS: f32 = 1.55;
// A ball counts as this much flatter, so that it does not show through the wall that it touches.
const FLATNESS: f32 = 0.6;

struct FluidParticle {
    @location(0) center_and_mass: vec4f,
    @location(1) velocity: vec3f,
    @location(2) id: u32,
}

struct Splat {
    @builtin(position) position: vec4f,
    // This runs from -1 to 1 across the square.
    @location(0) across: vec2f,
    @location(1) @interpolate(flat) center_depth: f32,
    @location(2) @interpolate(flat) speed: f32,
    @location(3) @interpolate(flat) id: u32,
}

@vertex
fn main_vertex(particle: FluidParticle, @builtin(vertex_index) vertex: u32) -> Splat {
    let center = particle_set.xyz + particle.center_and_mass.xyz - camera.lag * particle.velocity;
    let across = square_corner(vertex);
    let corner = center + frame_around(lens.forward) * vec3(across * (BALL_RADIUS * particle_set.w), 0.0);
    let clip = camera.to_screen * vec4(corner, 1.0);
    return Splat(clip, across, depth_of(center), length(particle.velocity), particle.id);
}

// How far the ball bulges out of the square.
fn bulge_of(splat: Splat) -> f32 {
    return BALL_RADIUS * particle_set.w * sqrt(max(1.0 - dot(splat.across, splat.across), 0.0));
}

fn is_hidden(splat: Splat) -> bool {
    let behind = textureLoad(depths_behind, vec2i(splat.position.xy), 0).x;
    return dot(splat.across, splat.across) > 1.0 || splat.center_depth - FLATNESS * bulge_of(splat) > behind;
}
