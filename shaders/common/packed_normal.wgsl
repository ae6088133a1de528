// Octahedral encoding, which maps a unit vector to a point of the square from -1 to 1.

// Folds the octahedron's lower half out to the corners of the square. The fold is its own inverse.
fn folded_over(point: vec3f) -> vec2f {
    let signs = select(vec2(-1.0), vec2(1.0), point.xy >= vec2(0.0));
    return select(point.xy, (1.0 - abs(point.yx)) * signs, point.z < 0.0);
}

fn on_octahedron(normal: vec3f) -> vec2f {
    return folded_over(normal / dot(abs(normal), vec3(1.0)));
}

fn from_octahedron(point: vec2f) -> vec3f {
    let height = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(folded_over(vec3(point, height)), height));
}

fn packed_normal(normal: vec3f) -> u32 {
    return pack2x16snorm(on_octahedron(normal));
}

fn unpacked_normal(word: u32) -> vec3f {
    return from_octahedron(unpack2x16snorm(word));
}
