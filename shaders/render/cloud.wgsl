// A particle of a set.

#import render/light

// The set's origin, and the radius of its particles.
var<uniform> cloud: vec4f;

struct Speck {
    @location(0) center_and_mass: vec4f,
    @location(1) velocity: vec3f,
}

fn center_of(speck: Speck) -> vec3f {
    return cloud.xyz + speck.center_and_mass.xyz - camera.lag * speck.velocity;
}

// Its mass picks it.
fn color_of(speck: Speck) -> vec3f {
    return paint_of(bitcast<u32>(speck.center_and_mass.w));
}
