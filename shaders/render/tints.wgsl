// One invocation per body slot. Gives it the hue of its island, or of the lowest solver colour that it has. It is
// white with no contacts, and black with one that has no colour.

#import common/for_all
#import common/forest
#import render/camera

var<storage, read_write> tints: array<u32>;

fn item_count() -> u32 {
    return arrayLength(&tints);
}

fn run(slot: u32) {
    let used = atomicLoad(&claims[slot].used);
    var color = select(hue_of(f32(5u * firstTrailingBit(used) % COLOR_COUNT) / f32(COLOR_COUNT)), vec3(0.9), used == 0u);
    color = select(color, vec3(0.01), has(used, 1u << UNCOLORED));
    tints[slot] = pack4x8unorm(vec4(select(color, hue_of(f32(hash(root_of(slot)) >> 16u) / 65536.0), camera.tint == TINT_ISLAND), 0.0));
}
