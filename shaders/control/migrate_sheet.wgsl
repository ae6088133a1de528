// One invocation per texel. As `control/migrate`, for a sheet.
#import common/counts
#import common/for_each
#import common/sheet

var outgrown: texture_2d<u32>;
var grown: texture_storage_2d<rgba32uint, write>;

fn item_count() -> u32 {
    return texel_count(select(textureDimensions(outgrown), textureDimensions(grown), launch.mode == 1u));
}

fn run(item: u32) {
    let texels = texel_count(textureDimensions(outgrown));
    let old = textureLoad(outgrown, texel_place(min(item, texels - 1u)), 0);
    textureStore(grown, texel_place(item), select(vec4(0u), old, item < texels));
}
