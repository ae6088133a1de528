// Tells a body at rest from one that is only slow, such as a pendulum at the end of its swing.
//
// Acceleration alone cannot, because the bodies of a pile tremble with more of it than a leaning pole has. But a body
// that trembles keeps coming back to the same velocities, while the velocity of one that is out of balance gets ever
// further from what it was. So a body is in balance once that change has stopped growing.
#import common/rest

// In seconds: for how long a body is slow before its velocity is noted, so that the jolt that stopped it has died away.
const SETTLING_TIME: f32 = 0.35;
// In seconds: the least time for which the change must not grow.
const STEADY_TIME: f32 = 0.125;
// An acceleration is too small to count if it is under this share of what gravity and other forces would give by
// themselves, or if it would take so many seconds to bring the body to its threshold.
const NEGLIGIBLE_SHARE: f32 = 1e-3;
const NEGLIGIBLE_TIME: f32 = 100.0;

// A body is looked at no less often than this.
fn steady_time() -> f32 {
    return max(STEADY_TIME, f32(ISLAND_PERIOD) * tick.dt);
}

// No point of the body is faster than this.
fn point_speed(linear: vec3f, angular: vec3f, dynamics: Dynamics) -> f32 {
    return length(linear) + length(angular) * dynamics.reach;
}

// `rest` is for how long the body has been slow, and `applied` is the acceleration that it would have if nothing held it.
fn trend_after(trend: Trend, rest: f32, motion: Motion, dynamics: Dynamics, applied: vec3f) -> Trend {
    // At a low rate too, the first look at a body that has become slow has to note its velocity.
    if rest < max(SETTLING_TIME, steady_time() + 0.5 * tick.dt) {
        return Trend(motion.linear, 0.0, motion.angular, rest);
    }
    let change = point_speed(motion.linear - trend.linear, motion.angular - trend.angular, dynamics);
    let speed = point_speed(motion.linear, motion.angular, dynamics);
    // A force that just bears a body's weight leaves nothing of `applied`.
    let pull = max(length(applied), abs(dynamics.gravity_scale) * length(tick.gravity));
    var negligible = max(NEGLIGIBLE_SHARE * pull, sleep_threshold(dynamics) / NEGLIGIBLE_TIME);
    // Damping never quite stops a body, so the slowing that it explains does not count.
    if speed < point_speed(trend.linear, trend.angular, dynamics) {
        let damping = max(dynamics.linear_damping, dynamics.angular_damping);
        negligible += speed * (exp(min(damping * steady_time(), 10.0)) - 1.0) / steady_time();
    }
    // A body that has been found steady needs twice the change to count again. In a large pile, one body or another
    // would otherwise always be passing its own mark by chance.
    let was_steady = rest - trend.changed_at > 1.9 * steady_time();
    if change > trend.largest_change * select(1.0, 2.0, was_steady) + negligible * steady_time() {
        return Trend(trend.linear, change, trend.angular, rest);
    }
    return trend;
}

// The factors here and above leave room for the rounding of `rest`.
fn is_in_balance(trend: Trend, rest: f32) -> bool {
    return rest - trend.changed_at > 0.9 * steady_time();
}
