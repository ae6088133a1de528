// Copies a texture-backed buffer that a kernel with work counters is going to write: see src/gpu/replicas.rs. One
// invocation is a texel, which it reads from `original` and writes to `replica`.
#import common/for_all
#import common/texels

#binding original: texture_2d<u32>
#binding replica: texture_storage_2d<rgba32uint, write>

fn item_count() -> u32 {
    return usable_texels(textureDimensions(original));
}

fn run(item: u32) {
    textureStore(replica, texel_place(item), textureLoad(original, texel_place(item), 0));
}
