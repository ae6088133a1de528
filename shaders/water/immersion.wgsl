// The fixed point of a body's `Immersion`, in which the order of the terms does not matter. `launch.mode` is one in a
// planar world, which is a metre deep.
#import common/tick
#import types/water

#buffer read_write immersions: array<Immersion>

fn is_planar() -> bool {
    return launch.mode == 1u;
}

// The volume that those of a body with this reach are fractions of.
fn unit_volume(reach: f32) -> f32 {
    return max(reach * reach * select(reach, 1.0, is_planar()), TINY);
}

fn to_fixed(fraction: f32) -> u32 {
    return bitcast<u32>(i32(round(clamp(fraction, -16.0, 16.0) * f32(IMMERSION_UNIT))));
}

fn from_fixed(word: u32) -> f32 {
    return f32(bitcast<i32>(word)) / f32(IMMERSION_UNIT);
}
