// A body's pseudo-velocity moves it out of an overlap, and never becomes momentum: see `solve/overlap`. It lasts from
// one substep to the next only while some row sustains it.
//
// It is packed into one word that the solver loads anyway. Three signed bytes hold it as a fraction of the fastest
// push-out, which it therefore cannot exceed, and the top byte holds the `PSEUDO_` flags.
#import common/tick

const PSEUDO_FLAGS: u32 = 0xff000000u;
// A signed byte has this many steps from zero to one.
const PSEUDO_STEPS: f32 = 127.0;

fn unpacked_pseudo_velocity(packed: u32) -> vec3f {
    return unpack4x8snorm(packed).xyz * tick.push_speed;
}

// Adds `change` to a packed pseudo-velocity, and `flags` to its flags.
fn changed_pseudo_velocity(packed: u32, change: vec3f, flags: u32) -> u32 {
    let velocity = unpacked_pseudo_velocity(packed) + change;
    let fraction = velocity / max(length(velocity), tick.push_speed);
    return pack4x8snorm(vec4(fraction, 0.0)) | (packed & PSEUDO_FLAGS) | flags;
}

// The pseudo-velocity that a substep leaves for the next. Even a sustained one loses a step on each axis, so that
// bodies which follow each other round in a ring come to a stop.
fn faded_pseudo_velocity(packed: u32) -> u32 {
    let fraction = unpack4x8snorm(packed).xyz * f32(has(packed, PSEUDO_SUSTAINED));
    return pack4x8snorm(vec4(fraction - sign(fraction) / PSEUDO_STEPS, 0.0)) | (packed & PSEUDO_RECENT);
}
