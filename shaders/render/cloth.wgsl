// The triangles of a cloth or a soft body, lit on whichever side is seen.

#import render/cloud

@vertex
fn from_sun(speck: Speck) -> @builtin(position) vec4f {
    return camera.to_sun * vec4(center_of(speck) - camera.sun * cloud.w, 1.0);
}

@vertex
fn from_eye(speck: Speck, @location(2) normal: vec3f) -> Surface {
    return Surface(camera.to_screen * vec4(center_of(speck), 1.0), center_of(speck), normal, vec4(color_of(speck), 0.0));
}

@fragment
fn shade(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = direction_or(surface.normal, camera.sun);
    return lit(surface.position, select(-normal, normal, is_front), surface.color);
}
