// One invocation per leaf being sorted. Writes word `launch.index` of its key, once the leaves are in the order
// of the words before. Two words are its place, and in a batch a third is its world.
//
// The key is the box's place on a Hilbert curve through a fixed grid. Unlike a Morton curve it never
// jumps, so any run of leaves is compact, which is all that a tree with fixed splits has to go on.
#import common/counts
#import common/for_each
#import types/shape

#column read nodes: Node
#column read proxies: Proxy
#column read_write sort_keys: u32
#column read_write sort_values: u32

const AXIS_BITS: u32 = 20u;
const WORD_BITS: u32 = AXIS_BITS / 2u;
// Puts what can move after what cannot, so that refits and most sorts touch only the end of the tree.
const MOVING_KEY: u32 = 1u << (3u * WORD_BITS);

fn item_count() -> u32 {
    return tick.leaf_count - tick.first_sorted;
}

// One reflection or exchange of the bits under `bit`.
fn unwind(first: u32, other: u32, bit: u32) -> vec2u {
    let swapped = (first ^ other) & (bit - 1u);
    return select(vec2(first, other) ^ vec2(swapped), vec2(first ^ (bit - 1u), other), has(other, bit));
}

// John Skilling's transform (2004): interleaving the result's bits gives the Hilbert index.
fn hilbert(cell: vec3u) -> vec3u {
    var p = cell;
    for (var bit = 1u << (AXIS_BITS - 1u); bit > 1u; bit >>= 1u) {
        let xy = unwind(unwind(p.x, p.x, bit).x, p.y, bit);
        let xz = unwind(xy.x, p.z, bit);
        p = vec3(xz.x, xy.y, xz.y);
    }
    p.y ^= p.x;
    p.z ^= p.y;
    var parity = p.z >> 1u;
    for (var shift = 1u; shift < AXIS_BITS; shift *= 2u) {
        parity ^= parity >> shift;
    }
    return p ^ vec3(parity);
}

// Interleaves the low ten bits of each coordinate.
fn interleave(p: vec3u) -> u32 {
    var v = p & vec3(0x3ffu);
    v = (v | (v << vec3(16u))) & vec3(0x030000ffu);
    v = (v | (v << vec3(8u))) & vec3(0x0300f00fu);
    v = (v | (v << vec3(4u))) & vec3(0x030c30c3u);
    v = (v | (v << vec3(2u))) & vec3(0x09249249u);
    return (v.x << 2u) | (v.y << 1u) | v.z;
}

fn run(item: u32) {
    if launch.index == 0u {
        set_sort_values(item, nodes_at(tick.first_sorted + item).shape);
    }
    let proxy = proxies_at(sort_values_at(item));
    // The grid wraps round. Its origin lies a third of the way along, far from the curve's largest seams.
    let side = f32(1u << AXIS_BITS);
    let grains = floor(0.5 * (proxy.lower + proxy.upper) / tick.grain) + floor(side / 3.0);
    let place = hilbert(vec3u(grains - side * floor(grains / side)));
    let high = interleave(place >> vec3(WORD_BITS)) | select(0u, MOVING_KEY, has(proxy.flags, PROXY_LISTED));
    let world = world_of(sort_values_at(item)) | select(0u, MAX_WORLDS, has(proxy.flags, PROXY_LISTED));
    set_sort_keys(item, vec3(interleave(place), high, world)[launch.index]);
}
