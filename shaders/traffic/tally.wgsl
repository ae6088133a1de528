// One invocation per logged access of a dispatch. Reads the access, and writes the table of keys and the dispatch's
// counts. Each count is a number of distinct keys, which src/gpu/traffic.rs defines.
#import common/for_all
#import common/texels
#import traffic/keys

const SECTOR_BYTES: u32 = 32u;
const LINE_BYTES: u32 = 128u;
// NVIDIA keeps a texture of 16-byte texels in tiles, so its sectors and lines span several rows. These sizes, in
// texels, are from Mesa's src/nouveau/nil/copy.rs.
const TEXTURE_SECTOR = vec2(1u, 2u);
const TEXTURE_LINE = vec2(2u, 4u);

fn item_count() -> u32 {
    return logged_accesses();
}

fn tile_of(texel: u32, size: vec2u) -> u32 {
    let tile = texel_place(texel) / size;
    return tile.y * TEXTURE_WIDTH + tile.x;
}

// Returns the sector and the line that hold a piece of an access.
fn sector_and_line(access: Access, piece: u32) -> vec2u {
    let piece_stride = ACCESS_PIECE_BYTES * select(1u, BLOCK_LENGTH, has(access.details, ACCESS_IN_BLOCKS));
    let address = access.address + piece * piece_stride;
    let texel = address / ACCESS_PIECE_BYTES;
    let in_texture = vec2(tile_of(texel, TEXTURE_SECTOR), tile_of(texel, TEXTURE_LINE));
    return select(address / vec2(SECTOR_BYTES, LINE_BYTES), in_texture, has(access.details, ACCESS_IN_TEXTURE));
}

fn run(item: u32) {
    let access = access_log[item];
    let slots = used_slots();
    let stores = has(access.details, ACCESS_STORES);
    // The first word of a key tells the counts, the bindings, loads and stores, and the pieces apart.
    let kind = (access.details >> ACCESS_MAX_PIECES) << ACCESS_MAX_PIECES;
    var found = vec3(0u);
    for (var pieces = access.details - kind; pieces != 0u; pieces &= pieces - 1u) {
        let piece = countTrailingZeros(pieces);
        let place = sector_and_line(access, piece);
        let of_piece = kind + ACCESS_MAX_PIECES * piece;
        let loaded_sector = vec4(kind + SECTORS, access.warp, 0u, place.x);
        let stored_sector = vec4(of_piece + SECTORS, access.warp, access.instruction, place.x);
        let sightings = vec3(
            sight(select(loaded_sector, stored_sector, stores), slots),
            sight(vec4(of_piece + LINES, access.warp, access.instruction, place.y), slots),
            sight(vec4(kind + MEMORY_SECTORS, 0u, 0u, place.x), slots),
        );
        found += vec3u(sightings == vec3(0u));
    }
    atomicAdd(&work_counters.dispatch_traffic[SECTORS], found.x);
    atomicAdd(&work_counters.dispatch_traffic[LINES], found.y);
    atomicAdd(&work_counters.dispatch_traffic[MEMORY_SECTORS], found.z);
    if has(access.details, ACCESS_IS_ATOMIC) {
        let earlier = sight(vec4(kind + HOTTEST_ADDRESS, 0u, 0u, access.address), slots);
        atomicMax(&work_counters.dispatch_traffic[HOTTEST_ADDRESS], earlier + 1u);
    }
}
