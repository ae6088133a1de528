// One entry of the log in which a kernel lists its accesses to memory: see src/gpu/traffic.rs.

// A GPU loads and stores at most 16 bytes with one instruction, so an access is made of pieces of that size.
const ACCESS_PIECE_BYTES: u32 = 16u;
const ACCESS_MAX_PIECES: u32 = 16u;
// The invocations that run each instruction together, on an NVIDIA GPU.
const ACCESS_WARP_SIZE: u32 = 32u;

// These flags lie over the mask of pieces.
const ACCESS_STORES: u32 = 1u << ACCESS_MAX_PIECES;
const ACCESS_IS_ATOMIC: u32 = ACCESS_STORES << 1u;
const ACCESS_IN_TEXTURE: u32 = ACCESS_STORES << 2u;
const ACCESS_IN_BLOCKS: u32 = ACCESS_STORES << 3u;
// The number of the binding lies over the flags.
const ACCESS_BINDING_SHIFT: u32 = 24u;

struct Access {
    warp: u32,
    // The place in the code, and how often the invocation had been there before. The accesses of a warp that agree in
    // this are taken to be made together.
    instruction: u32,
    // The byte at which the element's first piece lies.
    address: u32,
    // A bit for each piece that is accessed, the flags, and the binding.
    details: u32,
}
