// The rays of the image's pixels. A depth here is a distance from the eye along the direction that the camera faces.
#import render/camera
#import types/surface

#uniform lens: Lens

// The depth of a pixel that shows nothing but sky.
const SKY_DEPTH: f32 = 1e12;

struct Ray {
    origin: vec3f,
    // The step that adds one to the depth.
    step: vec3f,
}

fn clip_of_pixel(pixel: vec2f) -> vec2f {
    return (pixel / lens.size - 0.5) * vec2(2.0, -2.0);
}

fn ray_through(pixel: vec2f) -> Ray {
    let on_screen = vec4(clip_of_pixel(pixel), 1.0, 0.0);
    return Ray((lens.ray_origins * on_screen).xyz, (lens.ray_steps * on_screen).xyz);
}

fn point_at(pixel: vec2f, depth: f32) -> vec3f {
    let ray = ray_through(pixel);
    return ray.origin + ray.step * depth;
}

fn depth_of(point: vec3f) -> f32 {
    return dot(point - camera.eye, lens.forward);
}

// The pixel that shows a point, or the nearest one within the image.
fn pixel_of(point: vec3f) -> vec2i {
    let clip = camera.to_screen * vec4(point, 1.0);
    return within_image((clip.xy / max(clip.w, TINY) * vec2(0.5, -0.5) + 0.5) * lens.size);
}

fn within_image(pixel: vec2f) -> vec2i {
    return vec2i(clamp(pixel, vec2(0.0), lens.size - 1.0));
}

// How wide a pixel is at a depth.
fn pixel_width(depth: f32) -> f32 {
    return length(lens.ray_origins[0].xyz + lens.ray_steps[0].xyz * depth) * 2.0 / lens.size.x;
}
