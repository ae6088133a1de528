// The functions through which src/gpu/access_log.rs makes a kernel list its accesses to memory.
#import common/access
#import common/work_counters

// No kernel has more places in its code that access memory.
const ACCESS_MAX_SITES: u32 = 512u;

#buffer read_write access_log: array<Access>
var<private> access_warp: u32;
// How often the invocation has been at each place.
var<private> access_visits: array<u32, ACCESS_MAX_SITES>;

fn access_begin(id: vec3u) {
    // A dispatch that has several rows or layers has fewer than 2^13 warps in a row, and 2^12 rows in a layer.
    access_warp = id.x / ACCESS_WARP_SIZE + (id.y << 13u) + (id.z << 25u);
}

// Logs an access to some pieces of what lies `offset + item * item_stride` bytes into the element at `index`.
fn access_note(
    site: u32,
    binding: u32,
    pieces: u32,
    index: u32,
    stride: u32,
    item: u32,
    item_stride: u32,
    offset: u32,
    stores: bool,
    is_atomic: bool,
    in_texture: bool,
    in_blocks: bool,
) {
    let place_in_blocks = index / BLOCK_LENGTH * BLOCK_LENGTH * stride + index % BLOCK_LENGTH * ACCESS_PIECE_BYTES;
    let address = select(index * stride, place_in_blocks, in_blocks) + item * item_stride + offset;
    let kind = select(0u, ACCESS_STORES, stores) | select(0u, ACCESS_IS_ATOMIC, is_atomic);
    let backing = select(0u, ACCESS_IN_TEXTURE, in_texture) | select(0u, ACCESS_IN_BLOCKS, in_blocks);
    let details = pieces | kind | backing | (binding << ACCESS_BINDING_SHIFT);
    let instruction = access_visits[site % ACCESS_MAX_SITES] * ACCESS_MAX_SITES + site;
    access_visits[site % ACCESS_MAX_SITES]++;
    let place = atomicAdd(&work_counters.accesses, 1u);
    if place < arrayLength(&access_log) {
        access_log[place] = Access(access_warp, instruction, address, details);
    }
}
