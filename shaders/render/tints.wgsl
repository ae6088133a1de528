// Gives each body the colour of its island, or that of the lowest solver colour among its contacts. The tint by solver
// colour is near black for a body with an uncoloured contact, and near white for one with no contact.
//
// One invocation is a body slot. It reads the `claims` that `render/islands` has filled, and writes `tints`. Finding an
// island's root also shortens the paths in `claims`.

#import common/counts
#import common/for_all
#import common/forest
#import render/camera

#buffer read_write tints: array<u32>

const NO_CONTACT_TINT = vec3(0.9);
const UNCOLORED_TINT = vec3(0.01);
// Consecutive solver colours are this many hues apart, so that they are easy to tell from each other. It has no factor
// in common with `COLOR_COUNT`, so each still has a hue of its own.
const HUE_STEP = 5u;

fn item_count() -> u32 {
    return arrayLength(&tints);
}

fn solver_color_tint(slot: u32) -> vec3f {
    let used = atomicLoad(&claims[slot].used);
    if has(used, 1u << UNCOLORED) {
        return UNCOLORED_TINT;
    }
    if used == 0u {
        return NO_CONTACT_TINT;
    }
    return hue_color(f32(HUE_STEP * firstTrailingBit(used) % COLOR_COUNT) / f32(COLOR_COUNT));
}

// The top 16 bits of a hash of the island's root pick its hue.
fn island_tint(slot: u32) -> vec3f {
    return hue_color(f32(hash(root_of(slot)) >> 16u) / 65536.0);
}

fn run(slot: u32) {
    let color = select(solver_color_tint(slot), island_tint(slot), camera.tint == TINT_ISLAND);
    tints[slot] = pack4x8unorm(vec4(color, 0.0));
}
