// One invocation per leaf that is being sorted. It reads the leaf's proxy, and writes word `launch.index` of the leaf's
// key to `sort_keys`. The host sorts by each word in turn, from the least significant, and `sort_values` holds the
// shapes in the order that the words so far have given. The launch for word 0 first fills that list from the leaves.
//
// The first two words are the place of the box's centre on a Hilbert curve through a fixed grid. Unlike a Morton curve
// it never jumps, so any run of leaves is compact, which is all that a tree with fixed splits has to go on. In a batch
// a third word is the shape's world.
#import common/counts
#import common/for_each
#import types/shape

#column read nodes: Node
#column read proxies: Proxy
#column read_write sort_keys: u32
#column read_write sort_values: u32

// The bits of each coordinate of the grid, and how many of those go into one word of the key.
const AXIS_BITS: u32 = 20u;
const AXIS_BITS_PER_WORD: u32 = AXIS_BITS / 2u;
// Each is the bit just above the data of the second or third word. It puts the shapes of the active list after the
// rest, so that refits and most sorts touch only the end of the tree.
const ACTIVE_IN_PLACE_WORD: u32 = 1u << (3u * AXIS_BITS_PER_WORD);
const ACTIVE_IN_WORLD_WORD: u32 = MAX_WORLDS;

fn item_count() -> u32 {
    return tick.leaf_count - tick.first_sorted;
}

// One step of Skilling's transform. If `other` has `bit` set, the lower bits of `first` are inverted. Otherwise the two
// exchange their lower bits. Returns the new pair.
fn invert_or_exchange(first: u32, other: u32, bit: u32) -> vec2u {
    let lower_bits = bit - 1u;
    let differing = (first ^ other) & lower_bits;
    return select(vec2(first, other) ^ vec2(differing), vec2(first ^ lower_bits, other), has(other, bit));
}

// John Skilling's transform (2004). Interleaving the bits of the result gives the cell's index on the Hilbert curve.
fn hilbert(cell: vec3u) -> vec3u {
    var coordinates = cell;
    for (var bit = 1u << (AXIS_BITS - 1u); bit > 1u; bit >>= 1u) {
        let x = invert_or_exchange(coordinates.x, coordinates.x, bit).x;
        let xy = invert_or_exchange(x, coordinates.y, bit);
        let xz = invert_or_exchange(xy.x, coordinates.z, bit);
        coordinates = vec3(xz.x, xy.y, xz.y);
    }
    // The rest undoes a Gray code: each bit of the index becomes the parity of itself and all the bits above it.
    coordinates.y ^= coordinates.x;
    coordinates.z ^= coordinates.y;
    var parity = coordinates.z >> 1u;
    for (var bits = 1u; bits < AXIS_BITS; bits *= 2u) {
        parity ^= parity >> bits;
    }
    return coordinates ^ vec3(parity);
}

// Interleaves the low ten bits of each coordinate. Each step halves the groups of bits and moves them apart, until two
// zeros follow every bit.
fn interleave(coordinates: vec3u) -> u32 {
    var spread = coordinates & vec3(0x3ffu);
    spread = (spread | (spread << vec3(16u))) & vec3(0x030000ffu);
    spread = (spread | (spread << vec3(8u))) & vec3(0x0300f00fu);
    spread = (spread | (spread << vec3(4u))) & vec3(0x030c30c3u);
    spread = (spread | (spread << vec3(2u))) & vec3(0x09249249u);
    return (spread.x << 2u) | (spread.y << 1u) | spread.z;
}

fn run(item: u32) {
    if launch.index == 0u {
        set_sort_values(item, nodes_at(tick.first_sorted + item).shape);
    }
    let proxy = proxies_at(sort_values_at(item));
    // The grid wraps round. Two neighbouring cells are far apart on the curve if the boundary between them is a
    // multiple of a large power of two. A third is 0.0101... in binary, so the world's origin is put a third of the way
    // across the grid, where it is far from such a boundary at every scale.
    let grid_size = f32(1u << AXIS_BITS);
    let cell = floor(0.5 * (proxy.lower + proxy.upper) / tick.key_cell_size) + floor(grid_size / 3.0);
    let place = hilbert(vec3u(cell - grid_size * floor(cell / grid_size)));
    let is_active = has(proxy.flags, PROXY_LISTED);
    let low_word = interleave(place);
    let high_word = interleave(place >> vec3(AXIS_BITS_PER_WORD)) | select(0u, ACTIVE_IN_PLACE_WORD, is_active);
    let world_word = world_of(sort_values_at(item)) | select(0u, ACTIVE_IN_WORLD_WORD, is_active);
    set_sort_keys(item, vec3(low_word, high_word, world_word)[launch.index]);
}
