// Tells a body at rest from one that is only slow, such as a pendulum at the end of its swing.
//
// Acceleration alone cannot do that, because the bodies of a pile tremble with more acceleration than a leaning pole
// has. But a body that trembles keeps coming back to the same velocities, while the velocity of one that is out of
// balance gets ever further from what it was. So a slow body's `Trend` notes a reference velocity and the largest
// change from it, and the body is in balance once that change has stopped growing.
#import common/rest

// A body is slow for this many seconds before its reference velocity is noted, so that the jolt that stopped it has
// died away.
const SETTLING_TIME: f32 = 0.35;
// A body is in balance once its largest change has not grown for this many seconds.
const STEADY_TIME: f32 = 0.125;
// An acceleration is negligible if it is under this fraction of what gravity and other forces would give by themselves.
const NEGLIGIBLE_FRACTION: f32 = 1e-3;
// An acceleration is also negligible if it would take this many seconds to bring the body to its sleep threshold.
const NEGLIGIBLE_TIME: f32 = 100.0;
// This cap keeps the exponential of a large damping finite.
const MAX_DAMPING_EXPONENT: f32 = 10.0;
// These stand for one and for two steady times. They are a little short, to allow for the rounding of a body's timer.
const ONE_STEADY_TIME: f32 = 0.9;
const TWO_STEADY_TIMES: f32 = 1.9;
// A body that has been found steady needs this multiple of its largest change to count as changing again. In a large
// pile, one body or another would otherwise always be passing its own record by chance.
const HYSTERESIS: f32 = 2.0;

// The steady time, lengthened if need be to the interval at which bodies are looked at.
fn steady_time() -> f32 {
    return max(STEADY_TIME, f32(ISLAND_PERIOD) * tick.dt);
}

// An upper bound on the speed of any point of the body.
fn point_speed(linear: vec3f, angular: vec3f, properties: Dynamics) -> f32 {
    return length(linear) + length(angular) * properties.reach;
}

// `slow_time` says for how long the body has been slow, and `free_acceleration` is what it would have if nothing held
// it.
fn updated_trend(
    trend: Trend,
    slow_time: f32,
    motion: Motion,
    properties: Dynamics,
    free_acceleration: vec3f,
) -> Trend {
    // The second term makes sure that the first look at a slow body notes its velocity, even at a low tick rate.
    if slow_time < max(SETTLING_TIME, steady_time() + 0.5 * tick.dt) {
        return Trend(motion.linear, 0.0, motion.angular, slow_time);
    }
    let change = point_speed(motion.linear - trend.linear, motion.angular - trend.angular, properties);
    let speed = point_speed(motion.linear, motion.angular, properties);
    // A force that just bears a body's weight leaves no free acceleration, so gravity counts by itself too.
    let applied = max(length(free_acceleration), abs(properties.gravity_scale) * length(tick.gravity));
    var negligible = max(NEGLIGIBLE_FRACTION * applied, sleep_threshold(properties) / NEGLIGIBLE_TIME);
    // Damping never quite stops a body, so the slowing that damping explains does not count.
    if speed < point_speed(trend.linear, trend.angular, properties) {
        let damping = max(properties.linear_damping, properties.angular_damping);
        negligible += speed * (exp(min(damping * steady_time(), MAX_DAMPING_EXPONENT)) - 1.0) / steady_time();
    }
    let was_steady = slow_time - trend.changed_at > TWO_STEADY_TIMES * steady_time();
    if change > trend.largest_change * select(1.0, HYSTERESIS, was_steady) + negligible * steady_time() {
        return Trend(trend.linear, change, trend.angular, slow_time);
    }
    return trend;
}

fn is_in_balance(trend: Trend, slow_time: f32) -> bool {
    return slow_time - trend.changed_at > ONE_STEADY_TIME * steady_time();
}
