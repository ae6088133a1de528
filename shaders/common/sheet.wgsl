// See src/gpu/sheet.rs.

fn texel_place(texel: u32) -> vec2u {
    return vec2(texel % SHEET_WIDTH, texel / SHEET_WIDTH);
}

// How many texels of a sheet of this size can hold data, as `usable` in src/gpu/sheet.rs has it.
fn usable_texels(size: vec2u) -> u32 {
    return select(size.x, SHEET_WIDTH * size.y, size.x >= SHEET_WIDTH);
}
