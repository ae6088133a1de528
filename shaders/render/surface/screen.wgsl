// The vertex shader of a pass that covers the screen, with one triangle.

struct Pixel {
    @builtin(position) position: vec4f,
    // This runs from zero at the top left to one at the bottom right.
    @location(0) fraction: vec2f,
}

@vertex
fn main_vertex(@builtin(vertex_index) vertex: u32) -> Pixel {
    let fraction = 2.0 * vec2f(vec2(vertex & 1u, vertex >> 1u));
    return Pixel(vec4((fraction - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), fraction);
}
