// When a particle counts as resting.
//
// A set sleeps as a whole, as an island does. It is calm once all its particles rest, and sleeps through each tick in
// which it is calm and all that is near it is as it was a tick before. The bodies on it fall asleep first, since a
// resting particle does not keep them awake, and a body that is awake keeps the set awake.
#import common/tick

// A particle has to be slow for this many seconds, as a body does.
const TIME_TO_REST: f32 = 0.5;

fn has_rested(rest: u32) -> bool {
    return f32(rest / REST_ONE_TICK) * tick.dt >= TIME_TO_REST;
}

// The `Particle::rest` of a particle after one more tick.
fn rest_after(rest: u32, is_slow: bool, is_settled: bool) -> u32 {
    let slow_ticks = rest / REST_ONE_TICK + u32(!has_rested(rest));
    return select(0u, slow_ticks * REST_ONE_TICK, is_slow) | select(0u, REST_SETTLED, is_settled);
}

// A hash of all that has to stay the same for a set to sleep. `nearby` is the sum from `particles/watch`.
fn surroundings_hash(nearby: u32, population: u32, conditions: u32) -> u32 {
    return nearby + hash(population ^ conditions);
}
