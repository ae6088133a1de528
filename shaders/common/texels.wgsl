// Addressing within a texture-backed buffer, whose texels run row by row: see src/gpu/texture_buffer.rs.

// Returns the coordinates of the texel with an index.
fn texel_place(texel: u32) -> vec2u {
    return vec2(texel % TEXTURE_WIDTH, texel / TEXTURE_WIDTH);
}

// Returns how many texels of a texture of this size can hold data. It agrees with `usable` on the host.
fn usable_texels(size: vec2u) -> u32 {
    return select(size.x, TEXTURE_WIDTH * size.y, size.x >= TEXTURE_WIDTH);
}
