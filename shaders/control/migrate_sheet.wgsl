// One invocation per texel. As `control/migrate`, for a sheet.
#import common/counts
#import common/for_each
#import common/sheet

var outgrown: texture_2d<u32>;
var grown: texture_storage_2d<rgba32uint, write>;

// As `usable` in src/gpu/sheet.rs.
fn area(size: vec2u) -> u32 {
    return select(size.x, SHEET_WIDTH * size.y, size.x > SHEET_WIDTH);
}

fn item_count() -> u32 {
    return area(select(textureDimensions(outgrown), textureDimensions(grown), launch.mode == 1u));
}

fn run(item: u32) {
    let texels = area(textureDimensions(outgrown));
    let old = textureLoad(outgrown, texel_place(min(item, texels - 1u)), 0);
    textureStore(grown, texel_place(item), select(vec4(0u), old, item < texels));
}
