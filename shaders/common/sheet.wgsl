// See src/gpu/sheet.rs.

// How many texels a sheet of these dimensions holds, as `usable` counts them.
fn texel_count(size: vec2u) -> u32 {
    return select(size.x, SHEET_WIDTH * size.y, size.x > SHEET_WIDTH);
}

fn texel_place(texel: u32) -> vec2u {
    return vec2(texel % SHEET_WIDTH, texel / SHEET_WIDTH);
}
