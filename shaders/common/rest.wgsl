#import common/tick
#import types/body

fn sleep_threshold(dynamics: Dynamics) -> f32 {
    return select(dynamics.sleep_speed, tick.sleep_speed, dynamics.sleep_speed < 0.0);
}

// Whether no point of the body is as fast as its threshold, now or over the tick, which counts push-out too.
fn is_slow(motion: Motion, dynamics: Dynamics) -> bool {
    let now = length(motion.linear) + length(motion.angular) * dynamics.reach;
    let over_tick = (length(motion.shift) + length(motion.turn) * dynamics.reach) / tick.dt;
    return max(now, over_tick) < sleep_threshold(dynamics);
}
