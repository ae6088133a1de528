// Particles, each as a square that faces the eye and is shaded as a ball.

#import render/cloud

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2(0x32u >> vertex, 0x2cu >> vertex) & vec2(1u)) * 2.0 - 1.0;
}

// The square has the disc's area.
@vertex
fn from_sun(speck: Speck, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return camera.to_sun * vec4(center_of(speck) + frame_around(camera.sun) * vec3(0.886 * corner_of(vertex), -0.5) * cloud.w, 1.0);
}

// Its colour pales with its speed. The normal holds the way out from its centre, in radii.
@vertex
fn from_eye(speck: Speck, @builtin(vertex_index) vertex: u32) -> Surface {
    let center = center_of(speck);
    let outward = frame_around(normalize(camera.eye - center)) * vec3(corner_of(vertex), 0.0);
    let color = mix(color_of(speck), vec3(0.9), 0.6 * saturate(length(speck.velocity) / 5.0));
    let nearer = 0.5 * normalize(camera.eye - center);
    return Surface(camera.to_screen * vec4(center + (outward + nearer) * cloud.w, 1.0), center, outward, vec4(color, 0.0));
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let height = 1.0 - length_squared(surface.normal);
    if height < 0.0 {
        discard;
    }
    let normal = surface.normal + sqrt(height) * normalize(camera.eye - surface.position);
    return lit(surface.position + normal * cloud.w, normal, surface.color);
}
