// Each particle's list of its neighbours in its own set, four to a texel. A list that is not full ends with the
// particle's own slot, as padding.
//
// The lists lie in blocks, as `Storage::Coalesced` has it: the first texel of each of a warp's particles, then the
// second, and so on. They are the largest array of a pool, so their texture has rows as long as it needs.
#import particles/set

#column read neighbors: Neighbors

const MAX_NEIGHBORS: u32 = 4u * NEIGHBOR_TEXELS;

fn neighbors_place(texel: u32) -> vec2u {
    return vec2(texel & ((1u << pool.list_row_bits) - 1u), texel >> pool.list_row_bits);
}

fn list_texel(slot: u32, texel: u32) -> u32 {
    return (slot / BLOCK_LENGTH * NEIGHBOR_TEXELS + texel) * BLOCK_LENGTH + slot % BLOCK_LENGTH;
}
