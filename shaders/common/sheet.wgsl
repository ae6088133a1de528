// See src/gpu/sheet.rs.

fn texel_place(texel: u32) -> vec2u {
    return vec2(texel % SHEET_WIDTH, texel / SHEET_WIDTH);
}
