// The test of whether a body is slow enough to sleep.
#import common/tick
#import types/body

// A body whose own threshold is negative uses the world's.
fn sleep_threshold(dynamics: Dynamics) -> f32 {
    return select(dynamics.sleep_speed, tick.sleep_speed, dynamics.sleep_speed < 0.0);
}

// Whether every point of the body is slower than its threshold, both now and on average over the tick. The average also
// counts the push-out of overlaps, which moves a body without giving it velocity.
fn is_slow(motion: Motion, dynamics: Dynamics) -> bool {
    let now = length(motion.linear) + length(motion.angular) * dynamics.reach;
    let over_tick = (length(motion.delta_position) + length(motion.delta_angle) * dynamics.reach) / tick.dt;
    return max(now, over_tick) < sleep_threshold(dynamics);
}
