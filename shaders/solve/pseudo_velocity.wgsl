// A body's pseudo-velocity moves it out of an overlap, and never becomes momentum. It lasts from one substep to the
// next only while some row sustains it.
//
// It is stored in a word that the solver loads anyway: three bytes for its fraction of the fastest push-out, which it
// therefore cannot exceed, and a byte of flags.
#import common/tick

const PSEUDO_FLAGS: u32 = 0xff000000u;
// The steps of a signed byte from zero to one.
const PSEUDO_STEPS: f32 = 127.0;

fn unpacked_pseudo_velocity(word: u32) -> vec3f {
    return unpack4x8snorm(word).xyz * tick.push_speed;
}

// The word with `change` added to its velocity, and `flags` to its flags.
fn changed_pseudo_velocity(word: u32, change: vec3f, flags: u32) -> u32 {
    let velocity = unpacked_pseudo_velocity(word) + change;
    let fraction = velocity / max(length(velocity), tick.push_speed);
    return pack4x8snorm(vec4(fraction, 0.0)) | (word & PSEUDO_FLAGS) | flags;
}

// The word that a substep leaves for the next. It loses a step on each axis, so that even bodies that follow each other
// round in a ring come to a stop.
fn faded_pseudo_velocity(word: u32) -> u32 {
    let fraction = unpack4x8snorm(word).xyz * f32(has(word, PSEUDO_SUSTAINED));
    return pack4x8snorm(vec4(fraction - sign(fraction) / PSEUDO_STEPS, 0.0)) | (word & PSEUDO_RECENT);
}
