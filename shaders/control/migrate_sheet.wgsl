// One invocation per texel. As `control/migrate`, for a sheet.
#import common/counts
#import common/for_each
#import common/sheet

var outgrown: texture_2d<u32>;
var grown: texture_storage_2d<rgba32uint, write>;

fn item_count() -> u32 {
    return textureDimensions(outgrown).x * textureDimensions(outgrown).y;
}

fn run(item: u32) {
    textureStore(grown, texel_place(item), textureLoad(outgrown, texel_place(item), 0));
}
