// Sums of the changes that many invocations make to one body's velocity.
//
// A sum of floats would depend on the order of its terms. These sums are in 32.32 fixed point, so they come out the
// same in any order. WGSL has no 64-bit atomics, so a number is two words: the fraction, then the whole part, in two's
// complement. A body has six such sums, for its linear and then its angular velocity.
#import common/tick
#import types/scratch

#buffer read_write velocity_sums: array<VelocitySum>

const TWO_TO_THE_32: f32 = 4294967296.0;
// A term is clamped to this size, which fits the signed word of the whole part.
const MAX_TERM: f32 = 1e9;
// The number of sums, and the index of the first of the three angular ones.
const VELOCITY_SUMS: u32 = 6u;
const ANGULAR_SUMS: u32 = 3u;
// A pseudo-velocity is bounded, so its sums are single words. This value stands for `tick.push_speed` in them.
const PSEUDO_UNIT: f32 = 16384.0;

fn negated_fixed(words: vec2u) -> vec2u {
    return vec2(~words.x + 1u, ~words.y + u32(words.x == 0u));
}

fn fixed_point(value: f32) -> vec2u {
    let size = min(abs(value), MAX_TERM);
    let magnitude = vec2(u32(fract(size) * TWO_TO_THE_32), u32(size));
    return select(magnitude, negated_fixed(magnitude), value < 0.0);
}

// What a term adds to a sum's high word, if the low word was `old_low` before the term was added to it.
fn high_word_with_carry(words: vec2u, old_low: u32) -> u32 {
    return words.y + u32(old_low + words.x < old_low);
}

fn add_words_to_sum(body: u32, component: u32, words: vec2u) {
    let high = high_word_with_carry(words, atomicAdd(&velocity_sums[body].low[component], words.x));
    // A term under one leaves the high word alone unless the sum passes a whole number, which saves most atomics.
    if high != 0u {
        atomicAdd(&velocity_sums[body].high[component], high);
    }
}

fn add_to_sum(body: u32, component: u32, value: f32) {
    add_words_to_sum(body, component, fixed_point(value));
}

// Returns one sum, and resets it to zero.
fn take_sum(body: u32, component: u32) -> f32 {
    let low = atomicLoad(&velocity_sums[body].low[component]);
    let high = atomicLoad(&velocity_sums[body].high[component]);
    let words = vec2(low, high);
    atomicStore(&velocity_sums[body].low[component], 0u);
    atomicStore(&velocity_sums[body].high[component], 0u);
    let is_negative = bitcast<i32>(words.y) < 0;
    let magnitude = vec2f(select(words, negated_fixed(words), is_negative));
    return select(1.0, -1.0, is_negative) * (magnitude.y + magnitude.x / TWO_TO_THE_32);
}

// Returns the summed change to a body's velocity, and resets the sums to zero.
fn take_velocity_change(body: u32) -> Twist {
    let linear = vec3(take_sum(body, 0u), take_sum(body, 1u), take_sum(body, 2u));
    let angular = vec3(take_sum(body, 3u), take_sum(body, 4u), take_sum(body, 5u));
    return Twist(linear, angular);
}

fn add_to_pseudo_sum(body: u32, change: vec3f, flags: u32) {
    let words = bitcast<vec3u>(vec3i(change * (PSEUDO_UNIT / tick.push_speed)));
    atomicAdd(&velocity_sums[body].pseudo[0], words.x);
    atomicAdd(&velocity_sums[body].pseudo[1], words.y);
    atomicAdd(&velocity_sums[body].pseudo[2], words.z);
    atomicOr(&velocity_sums[body].pseudo_flags, flags);
}

// Returns the summed change to a body's pseudo-velocity, and resets the sums to zero.
fn take_pseudo_sum(body: u32) -> vec3f {
    let words = vec3(
        atomicExchange(&velocity_sums[body].pseudo[0], 0u),
        atomicExchange(&velocity_sums[body].pseudo[1], 0u),
        atomicExchange(&velocity_sums[body].pseudo[2], 0u),
    );
    return vec3f(bitcast<vec3i>(words)) * (tick.push_speed / PSEUDO_UNIT);
}
