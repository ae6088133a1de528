// Sums of velocity changes in 32.32 fixed point, which come out the same in any order.
#import common/tick
#import types/scratch

#buffer read_write velocity_sums: array<VelocitySum>

const WORD: f32 = 4294967296.0;
// The fastest push-out, in a sum of pseudo-velocities.
const PSEUDO_UNIT: f32 = 16384.0;

fn negated(words: vec2u) -> vec2u {
    return vec2(~words.x + 1u, ~words.y + u32(words.x == 0u));
}

fn add_to_sum(body: u32, lane: u32, value: f32) {
    let size = min(abs(value), 1e9);
    let magnitude = vec2(u32(fract(size) * WORD), u32(size));
    let words = select(magnitude, negated(magnitude), value < 0.0);
    let low = atomicAdd(&velocity_sums[body].low[lane], words.x);
    // Under a metre a second, that is nothing unless the sum changes its sign.
    let high = words.y + u32(low + words.x < low);
    if high != 0u {
        atomicAdd(&velocity_sums[body].high[lane], high);
    }
}

fn take_twist(body: u32) -> Twist {
    return Twist(vec3(take_sum(body, 0u), take_sum(body, 1u), take_sum(body, 2u)), vec3(take_sum(body, 3u), take_sum(body, 4u), take_sum(body, 5u)));
}

fn take_sum(body: u32, lane: u32) -> f32 {
    let words = vec2(atomicLoad(&velocity_sums[body].low[lane]), atomicLoad(&velocity_sums[body].high[lane]));
    atomicStore(&velocity_sums[body].low[lane], 0u);
    atomicStore(&velocity_sums[body].high[lane], 0u);
    let is_negative = bitcast<i32>(words.y) < 0;
    let magnitude = vec2f(select(words, negated(words), is_negative));
    return select(1.0, -1.0, is_negative) * (magnitude.y + magnitude.x / WORD);
}

fn add_to_pseudo_sum(body: u32, change: vec3f, flags: u32) {
    let words = bitcast<vec3u>(vec3i(change * (PSEUDO_UNIT / tick.push_speed)));
    atomicAdd(&velocity_sums[body].pseudo[0], words.x);
    atomicAdd(&velocity_sums[body].pseudo[1], words.y);
    atomicAdd(&velocity_sums[body].pseudo[2], words.z);
    atomicOr(&velocity_sums[body].pseudo_flags, flags);
}

fn take_pseudo_sum(body: u32) -> vec3f {
    let words = vec3(
        atomicExchange(&velocity_sums[body].pseudo[0], 0u),
        atomicExchange(&velocity_sums[body].pseudo[1], 0u),
        atomicExchange(&velocity_sums[body].pseudo[2], 0u),
    );
    return vec3f(bitcast<vec3i>(words)) * (tick.push_speed / PSEUDO_UNIT);
}
