// Does the work of `control/migrate` for a texture-backed buffer. One invocation is a texel: it reads `old_contents`
// and writes `grown`.
#import common/counts
#import common/for_each
#import common/texels

#binding old_contents: texture_2d<u32>
#binding grown: texture_storage_2d<rgba32uint, write>

fn item_count() -> u32 {
    let clears_tail = bool(launch.mode);
    return usable_texels(select(textureDimensions(old_contents), textureDimensions(grown), clears_tail));
}

fn run(item: u32) {
    let texels = usable_texels(textureDimensions(old_contents));
    let old = textureLoad(old_contents, texel_place(min(item, texels - 1u)), 0);
    textureStore(grown, texel_place(item), select(vec4(0u), old, item < texels));
}
