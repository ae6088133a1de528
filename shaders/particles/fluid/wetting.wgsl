// Holds the lift of a resting fluid to Archimedes' principle.
//
// Particles under pressure lock into a lattice, which bears a stone in mid-water. They also cannot get under a crate
// that lies flat on the floor, so a flood presses it down. Both errors show only while the fluid is nearly still, and
// then the true lift is known: it is the weight of the displaced fluid. So in each substep `particles/fluid/wet` notes
// how high the fluid stands round a body, `particles/fluid/displace` measures the body's shapes below that level, and
// `particles/fluid/buoy` brings the lift that the particles have given within the bounds that follow. That correction
// fades out as the fluid moves faster, so it turns the lattice's strength into a drag.
#import types/particle

#buffer read_write wettings: array<Wetting>

// A particle's speed is summed in this many parts of the speed at which the correction has faded out, up to the second
// constant.
const SPEED_UNIT: f32 = 256.0;
const MAX_SPEED_TERM: f32 = 1024.0;

fn to_fixed(fraction: f32) -> u32 {
    return bitcast<u32>(i32(round(clamp(fraction, -64.0, 64.0) * f32(PUSH_UNIT))));
}

fn from_fixed(word: u32) -> f32 {
    return f32(bitcast<i32>(word)) / f32(PUSH_UNIT);
}

// The volume that those of a `Wetting` are fractions of. A planar world is a metre deep.
fn unit_volume(reach: f32, is_planar: bool) -> f32 {
    return max(reach * reach * select(reach, 1.0, is_planar), TINY);
}

fn gravity_on_wet(body: u32) -> vec3f {
    let words = vec3(
        atomicLoad(&wettings[body].gravity[0]),
        atomicLoad(&wettings[body].gravity[1]),
        atomicLoad(&wettings[body].gravity[2]),
    );
    return bitcast<vec3f>(words);
}
